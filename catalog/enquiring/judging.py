"""Whether a search result is a listed paper, or its published version. The importer's matching decides.

A search brings up other works of the same title and author, such as the journal version of a conference paper. So a
sure match needs more than the importer asks for: besides no contradiction, something that agrees.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from catalog.bibliography import differences, titles
from catalog.bibliography.record import FORTHCOMING, THESIS_TYPES, VOLUME_TYPES, PaperType, Record
from catalog.bibliography.sameness import Answer, Verdict, weigh

_PAPER_TYPES = (PaperType.ARTICLE, PaperType.INPROCEEDINGS, PaperType.INCOLLECTION)
_WITHOUT_VENUE = VOLUME_TYPES | THESIS_TYPES | {PaperType.TECHREPORT}
_NO_MATCH = Verdict(Answer.DIFFERENT, "")


class Judgement(NamedTuple):
    """A search result that is, or may be, the paper or its published version."""

    record: Record
    doubt: str  # A clause such as "they differ in year". A sure match has none.


def judge(paper: Record, results: Sequence[Record], named: Collection[str] = ()) -> list[Judgement]:
    """Return the results that may match a paper: one sure match for it or its published version, or doubtful ones.

    `named` holds the DOIs, in lower case, that a preprint's server gives for the published version.
    """
    judgements = []
    for is_version in (False, True):
        rivals = [result for result in results if is_published_version(result, paper) == is_version]
        sure = [result for result in rivals if is_version and result.doi.lower() in named]
        verdicts = [(result, _verdict(paper, result)) for result in rivals]
        sure = sure or [result for result, verdict in verdicts if verdict.answer is Answer.SAME]
        if sure:
            judgements += [Judgement(result, "" if len(sure) == 1 else "several DOIs fit") for result in sure]
        else:
            judgements += [Judgement(result, why) for result, (answer, why) in verdicts if answer is Answer.DOUBTFUL]
    return judgements


def is_published_version(result: Record, paper: Record) -> bool:
    """Tell whether a result, if it matches, is a paper of its own that takes a preprint's place."""
    return differences.is_preprint(paper) and not differences.is_preprint(result)


def _verdict(paper: Record, result: Record) -> Verdict:
    if is_published_version(result, paper):
        return _as_published_version(paper, result)
    if paper.doi:  # A paper has its DOI before it has its place in an issue.
        is_in_print = paper.status in FORTHCOMING and bool(result.volume or result.pages)
        return weigh(paper, result) if is_in_print and paper.doi.lower() == result.doi.lower() else _NO_MATCH
    if paper.status in FORTHCOMING and not (_is_much_earlier(result, paper) or _is_much_later(result, paper)):
        # Until it appears, its year is a guess and its pages are those of the manuscript.
        type_ = PaperType.MISC if paper.type == PaperType.UNPUBLISHED else paper.type
        paper = replace(paper, date=result.date, pages="", type=type_)
    verdict = weigh(paper, result)
    doubt = _lack_of_evidence(paper, result) if verdict.answer is Answer.SAME else ""
    return Verdict(Answer.DOUBTFUL, doubt) if doubt else verdict


def _lack_of_evidence(paper: Record, result: Record) -> str:
    """Return why two records that contradict each other in nothing may yet be two works, or "" if they are one."""
    same_start = differences.first_page(paper.pages) == differences.first_page(result.pages) not in ("", "1")
    same_venue = differences.are_in_one_venue(paper, result)
    if titles.is_stock_title(paper.title) and not (same_start and same_venue):
        return "many pieces have such a title"
    if not (paper.creators and result.creators):
        return "one names no author"
    if not (paper.year and result.year) and not (same_start and same_venue):
        return "one has no year"
    is_whole_work = paper.type in _WITHOUT_VENUE and result.type in _WITHOUT_VENUE
    return "" if same_start or same_venue or is_whole_work else "nothing shows that they appeared in one place"


def _as_published_version(preprint: Record, result: Record) -> Verdict:
    if result.type not in _PAPER_TYPES or _is_much_earlier(result, preprint) or not preprint.authors:
        return _NO_MATCH
    verdict = weigh(Record(title=preprint.title, authors=preprint.authors, type=result.type), result)
    if verdict.answer is not Answer.SAME:
        return verdict
    if titles.is_stock_title(preprint.title):
        return _NO_MATCH
    is_earlier = (result.year or 0) < (preprint.year or 0)  # A preprint may extend a conference paper.
    return Verdict(Answer.DOUBTFUL, "it is older than the preprint") if is_earlier else verdict


def _is_much_earlier(result: Record, paper: Record) -> bool:
    return bool(result.year and paper.year and result.year < paper.year - 1)


def _is_much_later(result: Record, paper: Record) -> bool:
    """Tell whether a result is later than a forthcoming paper usually appears. It may then be a new edition."""
    return bool(result.year and paper.year and result.year > paper.year + 2)
