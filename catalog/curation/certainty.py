"""Which findings are so plainly right that an editor may accept them together, without looking at each."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from catalog.bibliography.differences import conflicts
from catalog.bibliography.titles import title_key
from catalog.models import Author, Authorship, Paper
from catalog.store.bulk import where_in
from catalog.store.reading.records import stored_records

from .findings import Finding
from .gaps import Gap
from .paper_merging import differing_fields

MIN_SHARED_COAUTHORS = 2


def _ids(findings: Sequence[Finding]) -> set[int]:
    return {id_ for finding in findings for id_ in finding.ids}


def _without_rivals(findings: Sequence[Finding]) -> list[Finding]:
    """Return the pairs whose lesser object is in no other pair, since it could otherwise belong to either."""
    uses = Counter(id_ for finding in findings for id_ in finding.ids)
    return [finding for finding in findings if uses[finding.ids[-1]] == 1]


def sure_papers(findings: Sequence[Finding]) -> list[Finding]:
    """Return the pairs of papers with one title that agree wherever both have a value, and in being hidden."""
    records = stored_records(_ids(findings))
    uses = Counter(id_ for finding in findings for id_ in finding.ids)
    sure = []
    for finding in (finding for finding in findings if all(uses[id_] == 1 for id_ in finding.ids)):
        one, other = (records[id_] for id_ in finding.ids)
        is_alike = title_key(one) == title_key(other) and one.hidden == other.hidden and not conflicts(one, other)
        if is_alike and one.creators and other.creators and set(differing_fields(one, other)) <= {"title"}:
            sure.append(finding)
    return sure


def sure_authors(findings: Sequence[Finding]) -> list[Finding]:
    """Return the pairs where one name abbreviates the other, nobody else fits, and they have co-authors in common."""
    candidates = _without_rivals(findings)
    authors = {author.pk: author for author in where_in(Author.objects.all(), "id", _ids(candidates))}
    fitting = [each for each in candidates if authors[each.ids[0]].name.could_be(authors[each.ids[1]].name)]
    coauthors = defaultdict(set)
    rows = Authorship.objects.values_list("author", "paper__authorships__author")
    for author, coauthor in where_in(rows, "author", _ids(fitting)):
        coauthors[author].add(coauthor)
    return [
        each
        for each in fitting
        if len(coauthors[each.ids[0]] & coauthors[each.ids[1]] - {None}) >= MIN_SHARED_COAUTHORS
    ]


def sure_preprints(findings: Sequence[Finding]) -> list[Finding]:
    """Return the preprints that have the very title of their published version."""
    titles = dict(where_in(Paper.objects.values_list("id", "title_key"), "id", _ids(findings)))
    return [finding for finding in findings if titles[finding.ids[0]] == titles[finding.ids[1]]]


def sure_links(findings: Sequence[Finding]) -> list[Finding]:
    """Return the short names that were taken for a member."""
    members = set(Author.objects.filter(is_member=True).values_list("id", flat=True))
    return [finding for finding in findings if finding.ids[0] in members]


def sure_gaps(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if isinstance(finding, Gap) and finding.is_sure]
