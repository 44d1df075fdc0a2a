"""Finding papers at Crossref by title: the DOIs that they lack, and whether they have been published since."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from catalog.bibliography.differences import is_preprint
from catalog.bibliography.identifiers import find_doi
from catalog.bibliography.record import FORTHCOMING, PaperType, Record
from catalog.bibliography.record_json import record_from_json, record_to_json
from catalog.bibliography.servers import server_of_doi
from catalog.formats.contract import Reading
from catalog.importing.applying import apply_plan
from catalog.importing.lookups import service_client
from catalog.importing.plan import Batch
from catalog.importing.planning import plan_import
from catalog.models import ChangeSet, FoundRecord, Paper, Received, Service, Source, Tombstone, User
from catalog.services import crossref
from catalog.services.contract import NotFoundError
from catalog.store import dismissals
from catalog.store.bulk import where_in
from catalog.store.reading.records import stored_records
from catalog.store.updates import MANUAL, Origins
from catalog.store.writing import writing

from .answers import PATIENCE_SECONDS, Answers, batch_of, left_out_by_editor
from .judging import is_published_version, judge

_NOT_AT_CROSSREF = (PaperType.SOFTWARE, PaperType.DATASET, PaperType.PATENT, PaperType.MASTERSTHESIS)
_HAS_OPEN_QUESTION = (
    (Q(doi="") | Q(type=PaperType.PREPRINT) | Q(status__in=FORTHCOMING))
    & Q(published_version=None)
    & ~Q(type__in=_NOT_AT_CROSSREF)
)
_MAX_NAMED_VERSIONS = 3


class Match(NamedTuple):
    """A record of Crossref that waits for an editor to accept it for a paper."""

    paper_id: int
    record: Record
    is_version: bool  # It is the published version of the paper, which is a preprint.
    doubt: str  # A clause such as "they differ in year". A sure match has none.

    @property
    def ids(self) -> tuple[int, int]:
        """What the review page and a dismissal know it by."""
        return self.paper_id, dismissals.number_for(self.record.doi.lower())

    @property
    def reading(self) -> Reading:
        paper, preprint = (None, self.paper_id) if self.is_version else (self.paper_id, None)
        return Reading(self.record, key=self.record.doi, paper=paper, preprint=preprint)


def papers_to_ask(among: QuerySet[Paper]) -> list[int]:
    """Return the ids of the papers that lack a DOI or may have been published since, the newest first."""
    have_none = dismissals.dismissed(dismissals.MISSING_DOI)
    ids = among.filter(_HAS_OPEN_QUESTION).order_by("-sort_date", "id").values_list("id", flat=True)
    return [id_ for id_ in ids if dismissals.subject_of(id_) not in have_none]


def ask(paper_ids: Sequence[int]) -> Answers:
    """Search for each paper, and return the results that may match it."""
    answers = Answers()
    for id_, paper in stored_records(paper_ids).items():
        hits = crossref.search(service_client(), paper, PATIENCE_SECONDS)
        results = {hit.record.doi.lower(): hit.record for hit in hits}
        named = _named_versions(paper, hits)
        for doi in named - results.keys():
            with suppress(NotFoundError):
                versions = crossref.look_up(service_client(), doi, PATIENCE_SECONDS)
                results |= {hit.record.doi.lower(): hit.record for hit in versions}
        # Each is judged alone, so that a second choice is still there after an editor has turned down the first.
        answers.records += (
            FoundRecord(
                paper_id=id_, service=Service.CROSSREF, doi=doi, record=record_to_json(result), is_named=doi in named
            )
            for doi, result in results.items()
            if judge(paper, [result], named)
        )
    return answers


def _named_versions(paper: Record, hits: list[crossref.Hit]) -> set[str]:
    """Return the DOIs that arXiv, or the preprint's own record at Crossref, gives for its published version."""
    if not is_preprint(paper):
        return set()
    own = (hit for hit in hits if hit.record.doi.lower() == paper.doi.lower())
    dois = [find_doi(paper.extras.get("published-doi", "")), *(doi for hit in own for doi in hit.published_as)]
    return {doi.lower() for doi in dois[:_MAX_NAMED_VERSIONS] if doi and not server_of_doi(doi)}


def waiting_matches() -> list[Match]:
    """Return the matches that no editor has answered, judged against the papers as they are now."""
    found = _unanswered()
    papers, matches = stored_records(found), []
    for id_, paper in papers.items():
        results = [record for _, record in found[id_]]
        named = {row.doi for row, _ in found[id_] if row.is_named}
        judgements = judge(paper, results, named)
        matches += [Match(id_, record, is_published_version(record, paper), doubt) for record, doubt in judgements]
    origins = dict(where_in(Paper.objects.values_list("id", "origins"), "id", found))
    matches = [match for match in matches if not _is_taken_away(match, papers[match.paper_id], origins[match.paper_id])]
    return _doubting_shared_dois(sorted(matches, key=lambda match: (-(match.record.year or 0), match.ids)))


def _is_taken_away(match: Match, paper: Record, origins: Origins) -> bool:
    """Tell whether an editor has removed by hand the DOI or the link that the match would give."""
    if match.is_version:
        return origins.get("published_version") == MANUAL
    return not paper.doi and origins.get("doi") == MANUAL


def _unanswered() -> dict[int, list[tuple[FoundRecord, Record]]]:
    """Return by paper the stored results that have not been accepted, turned down, left out or deleted."""
    rows = FoundRecord.objects.filter(service=Service.CROSSREF, paper__in=Paper.objects.filter(_HAS_OPEN_QUESTION))
    if not (stored := [(row, record_from_json(row.record)) for row in rows.order_by("id")]):
        return {}
    turned_down = dismissals.dismissed(dismissals.FOUND_AT_CROSSREF)
    is_left_out = left_out_by_editor(Service.CROSSREF)
    deleted = {record_from_json(text).doi.lower() for text in Tombstone.objects.values_list("record", flat=True)}
    received = Received.objects.filter(source__kind=Source.Kind.SERVICE, source__name=Service.CROSSREF.label)
    accepted = set(received.values_list("paper_id", "record"))
    found = defaultdict(list)
    for row, record in stored:
        is_turned_down = dismissals.subject_of(row.paper_id, dismissals.number_for(row.doi)) in turned_down
        if not (is_turned_down or is_left_out(record) or row.doi in deleted or (row.paper_id, row.record) in accepted):
            found[row.paper_id].append((row, record))
    return found


def _doubting_shared_dois(matches: list[Match]) -> list[Match]:
    """Return the matches, with a doubt on each that would give one DOI to a second paper."""
    sure = [match for match in matches if not match.doubt and not match.is_version]
    papers = Paper.objects.annotate(lower_doi=Lower("doi")).exclude(type=PaperType.PREPRINT)
    holders = set(where_in(papers.values_list("id", "lower_doi"), "lower_doi", {m.record.doi.lower() for m in sure}))
    holders.update((match.paper_id, match.record.doi.lower()) for match in sure)
    times = Counter(doi for _, doi in holders)
    return [
        match._replace(doubt="another listed paper has or fits this DOI")
        if not (match.doubt or match.is_version) and times[match.record.doi.lower()] > 1
        else match
        for match in matches
    ]


def as_batch(matches: Iterable[Match]) -> Batch:
    return batch_of(Service.CROSSREF, (match.reading for match in matches))


def accept(match: Match, user: User | None) -> ChangeSet:
    """Import one match at once."""
    with writing(ChangeSet.Kind.EDIT, "", user) as writer:
        apply_plan(writer, plan_import([as_batch([match])]))
        what = "as the published version of" if match.is_version else "for"
        writer.change_set.summary = f"Accepted {match.record.doi} {what} “{Paper.objects.get(pk=match.paper_id)}”"
    return writer.change_set
