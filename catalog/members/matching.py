"""Finding what the catalogue already has of a paper that a member brings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from catalog.bibliography.differences import is_preprint
from catalog.bibliography.record import PaperType, Record
from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.bibliography.titles import is_stock_title, title_key
from catalog.formats.contract import Reading
from catalog.importing.choices import Action, Choices
from catalog.importing.matching import PlannedPaper
from catalog.importing.plan import Batch, Outcome, Plan
from catalog.importing.planning import plan_import
from catalog.models import Author, Paper, PaperQuerySet

from .ownership import own_papers

SOURCE_NAME = "Added by a member"
PAPER_IDENTIFIERS = ("doi", "arxiv")


@dataclass(frozen=True, slots=True)
class Match:
    """The papers of the catalogue that a new record has to do with. Any of them may be hidden from the member."""

    same: Paper | None
    similar: Paper | None
    versions: list[Paper]  # Its preprints or its published version, to which it would be linked.
    was_deleted: bool


def plan_addition(record: Record, action: Action | None = None) -> Plan:
    """Plan a member's record as an import would, so that later records of the same work complete it."""
    choices = Choices(
        actions={0: action} if action else {}, shown_as_new=[fingerprint(record_to_json(record))], has_no_preview=True
    )
    return plan_import([Batch(SOURCE_NAME, [Reading(record, key=record.key)], is_whole=False)], choices)


def find_match(record: Record, member: Author) -> Match:
    plan = plan_addition(record)
    (row,) = plan.rows
    linked = [paper for paper in plan.papers if paper is not row.paper]
    if row.paper and isinstance(row.paper.published_version, PlannedPaper):
        linked.append(row.paper.published_version)
    same = _stored(row.paper)
    return Match(
        same,
        None if same else _stored(row.candidate) or _with_title(record, member),
        list(filter(None, map(_stored, linked))),
        was_deleted=row.outcome == Outcome.SKIPPED,
    )


def _stored(paper: PlannedPaper | None) -> Paper | None:
    return Paper.objects.get(pk=paper.id) if paper and paper.id else None


def _with_title(record: Record, member: Author) -> Paper | None:
    """Return a paper of the same title, and the member's own if there is one.

    An import would ask for more. But year and venue change between acceptance and print, and a member may type
    no name but their own.
    """
    titled = Paper.objects.filter(title_key=title_key(record)).order_by("-id")
    titled = (titled.filter if is_preprint(record) else titled.exclude)(type=PaperType.PREPRINT)
    own = titled.filter(pk__in=own_papers(member)).first()
    return own or (None if is_stock_title(record.title) else titled.first())


def papers_identified_by(values: Mapping[str, Any]) -> PaperQuerySet:
    """Return the papers, hidden ones included, that have the DOI or the arXiv id among these fields' values."""
    has_identifier = Q(pk__in=())
    for name in PAPER_IDENTIFIERS:
        if value := values.get(name):
            has_identifier |= Q(**{f"{name}__iexact": value})
    return Paper.objects.filter(has_identifier)
