"""Papers that were guessed from a PDF. Their values may be wrong, so a record needs less to be taken for one."""

from collections.abc import Iterable

from catalog.bibliography import differences, sameness, titles
from catalog.bibliography.record import Record
from catalog.bibliography.titles import Likeness
from catalog.store.updates import is_guessed

from .matching import PlannedPaper
from .pdfs.finding import MIN_TELLING_LETTERS, have_other_dois, lacks_subtitle


class GuessedPapers:
    """The existing papers that no record has described yet."""

    def __init__(self, papers: Iterable[PlannedPaper]) -> None:
        self._blocks: dict[object, list[PlannedPaper]] = {}
        for paper in (paper for paper in papers if is_guessed(paper.origins)):
            for key in _block_keys(paper.record):
                self._blocks.setdefault(key, []).append(paper)

    def find(self, record: Record) -> PlannedPaper | None:
        """Return the guessed paper that a record describes, whatever its year, its type and most of its authors."""
        near = (paper for key in _block_keys(record) for paper in self._blocks.get(key, ())) if self._blocks else ()
        return next((paper for paper in near if is_guessed(paper.origins) and _describes(record, paper.record)), None)


def _block_keys(record: Record) -> list[object]:
    families = [("family", family) for family in sorted(sameness.first_families(record))]
    return [*sameness.identifiers_of(record), ("title", titles.title_key(record)[:MIN_TELLING_LETTERS]), *families]


def _describes(record: Record, guess: Record) -> bool:
    families, guessed_families = ({name.family_key for name in each.creators} for each in (record, guess))
    shares_author = bool(families & guessed_families)
    may_share_author = shares_author or not (families and guessed_families)
    is_published = bool(guess.doi) and not differences.is_preprint(guess)
    if have_other_dois(record, guess) or (is_published and differences.is_preprint(record)):
        return False
    if set(sameness.identifiers_of(record)) & set(sameness.identifiers_of(guess)):
        return may_share_author or not titles.titles_plainly_differ(record, guess)
    if titles.is_stock_title(record.title) or differences.identifier_conflicts(record, guess) == ["arXiv id"]:
        return False
    if titles.likeness(record, guess) >= Likeness.MISSPELT:
        return may_share_author or len(titles.title_key(record)) >= MIN_TELLING_LETTERS
    return shares_author and lacks_subtitle(record, guess)
