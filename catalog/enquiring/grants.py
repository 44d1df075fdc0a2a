"""The projects that papers may belong to, by the grant numbers that OpenAlex gives for them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from catalog.models import Paper, Project
from catalog.store import dismissals

from .openalex_facts import current_records

_MIN_CHARS = 4
_MIN_TELLING_CHARS = 6  # Two funders may well share a shorter number.
_MAX_PARTS = 8
_YEAR = re.compile(r"(?:19|20)\d\d")


class Acknowledgement(NamedTuple):
    """A paper's mention of the grant of a project that it is not in."""

    paper_id: int
    project: Project
    funder: str
    number: str  # As the paper gives it.
    is_sure: bool

    @property
    def ids(self) -> tuple[int, int]:
        """What the review page and a dismissal know it by."""
        return self.paper_id, dismissals.number_for(f"project {self.project.pk}")


def acknowledgements(paper_id: int | None = None) -> Iterator[Acknowledgement]:
    """Yield the acknowledgements of all papers, or of one. A paper has at most one for each project."""
    projects = defaultdict(list)
    for project in Project.objects.public().exclude(grant_number="").order_by("id"):
        for number in re.split(r"[,;]| and ", project.grant_number):
            for key in _keys_of_project(number):
                projects[key].append(project)
    if not projects:
        return
    rows = current_records() if paper_id is None else current_records().filter(paper=paper_id)
    seen = set(Paper.projects.through.objects.filter(paper__in=rows.values("paper")).values_list("paper", "project"))
    for paper, grants in rows.values_list("paper", "grants"):
        for funder, number in grants:
            for key in sorted(_runs_in(number) & projects.keys(), key=len, reverse=True):
                for project in projects[key]:
                    if (paper, project.pk) not in seen:
                        seen.add((paper, project.pk))
                        is_sure = len(key) >= _MIN_TELLING_CHARS and len(projects[key]) == 1
                        yield Acknowledgement(paper, project, funder, number, is_sure)


def _parts(number: str) -> list[str]:
    return re.findall(r"[a-z]+|[0-9]+", number.lower())


def _keys_of_project(number: str) -> set[str]:
    """Return a project's number without punctuation and, as papers often give it, without a prefix such as `CCF-`."""
    parts = _parts(number)
    keys = {"".join(parts), *(part for part in parts[-1:] if part.isdigit() and len(part) >= _MIN_TELLING_CHARS)}
    return {key for key in keys if len(key) >= _MIN_CHARS and not key.isalpha() and not _YEAR.fullmatch(key)}


def _runs_in(text: str) -> set[str]:
    """Return each run of parts in a paper's text, which may be `Grant No. 676541` or list several numbers."""
    parts = _parts(text)
    return {"".join(parts[start : start + size]) for start in range(len(parts)) for size in range(1, _MAX_PARTS + 1)}
