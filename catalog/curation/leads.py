"""The findings that come from outside services: Crossref's doubtful matches, and projects by their grant numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from catalog.bibliography.record import Record
from catalog.enquiring import crossref_matches, grants
from catalog.models import ChangeSet, Paper, Project, User

from .errors import RefusedError
from .findings import Finding
from .papers import set_tag

_ANSWERED = "That was changed or answered in the meantime, so nothing was done."


@dataclass(frozen=True, slots=True, kw_only=True)
class Lead(Finding):
    """What a service suggests for a paper. Its ids are the paper's, and a number for what is suggested."""

    suggested: Record | Project = field(compare=False)
    is_sure: bool = False


def doubtful_matches() -> Iterator[Lead]:
    for match in crossref_matches.waiting_matches():
        if match.doubt:
            what = "its published version" if match.is_version else "this paper"
            yield Lead(Paper, match.ids, f"It may be {what}, but {match.doubt}.", suggested=match.record)


def accept_match(ids: Sequence[int], user: User | None) -> ChangeSet:
    for match in crossref_matches.waiting_matches():
        if match.ids == tuple(ids):
            return crossref_matches.accept(match, user)
    raise RefusedError(_ANSWERED)


def acknowledged_projects() -> Iterator[Lead]:
    for found in grants.acknowledgements():
        evidence = f"By OpenAlex, it acknowledges the grant “{found.number[:200]}” of {found.funder or 'a funder'}."
        yield Lead(Paper, found.ids, evidence, suggested=found.project, is_sure=found.is_sure)


def add_to_project(ids: Sequence[int], user: User | None) -> ChangeSet:
    for found in grants.acknowledgements(ids[0]):
        if found.ids == tuple(ids):
            return set_tag([found.paper_id], found.project, True, user)
    raise RefusedError(_ANSWERED)


def sure_ones(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if isinstance(finding, Lead) and finding.is_sure]
