"""Finding a paper's own DOI, arXiv id and year on its first pages, among those of templates and of cited works."""

import re
from collections.abc import Iterator, Sequence

from catalog.bibliography.folding import folded_letters
from catalog.bibliography.identifiers import find_arxiv_id, find_doi

from .lines import RAISED, UNKNOWN, Line, Page

_POSSIBLE, _LIKELY, _PLAIN = 1, 2, 3  # The points for how surely a DOI is the paper's own.
_MARGIN = 0.1  # The share of a page's height that its head or its foot takes.
# Templates come with these, and authors leave them in. The last three are from ACM's.
_PLACEHOLDER = re.compile(
    r"n{4}|x{3}|\?|/[0.]+$|0{7}\.0{7}|[./]doi$|^10\.(?:0+|1000|1234)/|/123(?:45|5$)|1122445\.1122456|^10\.475/|/8888888",
    re.IGNORECASE,
)
# These prefixes are for data sets, software and funders: those of Zenodo, Dryad, figshare, Dataverse and so on.
_NO_PAPER = re.compile(r"10\.(?:5281|5061|6084|17605|17632|7910|1594|13039)/")
_PART_OF_PAPER = re.compile(r"/-/DC\w+$|(?<=\d{7})\.[gts]\d{3}$|(?<=eLife\.\d{5})\.\d{3}$")
_LABEL = re.compile(
    r"(?:(?:article )?doi|digital object identifier|https?|dx|www|org|cgi|pnas|\W)*$",
    re.IGNORECASE,
)
_OWN = re.compile(
    r"©|copyright|\bisbn\b|\bissn\b|to (?:cite|link to) this|cite (?:this|as)|citation\b|reference format|doi for this"
    r"|this preprint|(?:final|published|definitive) (?:authenticated )?(?:version|publication)"
    r"|version of record|rxiv preprint|digital object identifier",
    re.IGNORECASE,
)
_OTHERS = re.compile(
    r"original article|(?:erratum|correction|comment|reply) (?:to|on)|refers to|companion|see also|related article"
    r"|(?:earlier|preliminary|conference|extended|short) version"
    r"|\b(?:data|datasets?|code|software|artifacts?) (?:\w+ ){0,4}(?:available|at|deposited)\b",
    re.IGNORECASE,
)
_REFERENCES = re.compile(r"(?:\d+\.? )?(?:references|bibliography|literature cited|literatur)$", re.IGNORECASE)
_YEAR = r"(?<![\d/.–-])((?:19[5-9]|20\d)\d)(?![\d/–-])"
_STAMP = re.compile(r"arXiv:\S+v\d+ ?(?:\[[\w.-]+\] ?)?\d{1,2} ?[A-Z][a-z]{2} ?\d{4}")
# The earlier a pattern stands here, the more it says of the year of publication.
_YEARS = [
    re.compile(rf"{before}{_YEAR}", re.IGNORECASE)
    for before in (
        r"(?:(?:©|\bcopyright\b)[^\d\n]{0,40}|(?-i:\bc) ?[^\w\s]? ?)",  # TeX draws its sign as a c in a circle.
        r"\b(?:published|publication date|available online)\b[^\n;]{0,30}?",
        r"\b(?:proceedings|conference|workshop|vol\.|volume)[^\n]{0,80}?",
        r"\baccepted\b[^\n;]{0,30}?",
    )
]


def own_doi(pages: Sequence[Page], title_key: str, stated: str) -> str:
    """Return the DOI that is set as a paper's own is, or "". `stated` is metadata, which may confirm it."""
    stated_doi = find_doi(stated).lower()
    found = [(doi, points + (doi.lower() == stated_doi)) for page in pages for doi, points in _dois(page, title_key)]
    doi, points = max(found, key=lambda pair: pair[1], default=("", 0))
    return doi if points >= _LIKELY else ""


def _dois(page: Page, title_key: str) -> Iterator[tuple[str, int]]:
    """Yield each DOI of a page, with points for what shows that it is the paper's own."""
    if doi := _usable(find_doi(page.turned_text.partition(" by ")[0])):
        yield doi, _POSSIBLE
    has_title = title_key[:40] in folded_letters(page.text)
    for line in page.lines:
        if "10." not in line.text or not (doi := _doi_in(line, page)):
            continue
        before = _paragraph_up_to(line, page)
        passage = " ".join(each.text for each in before[-4:])
        is_in_margin = not _MARGIN < line.baseline / page.height < 1 - _MARGIN
        is_cited = any(_REFERENCES.match(other.text) for other in page.above(line))
        is_note = bool(re.match(rf"{RAISED}|\[\d+\]|\d\.? ?[A-Za-z]", before[0].marked))
        is_labelled = bool(_LABEL.match(line.text.partition("10.")[0]))
        if _OTHERS.search(passage) or (is_cited and not (is_in_margin and len(before) <= 2 and not is_note)):
            continue
        is_own = _OWN.search(passage) or (len(title_key) > 15 and title_key[:40] in folded_letters(passage))
        if is_own and has_title:
            yield doi, _PLAIN
        elif not is_note and ((is_in_margin and len(before) <= 3) or (is_labelled and has_title and _is_apart(before))):
            yield doi, _LIKELY
        else:
            yield doi, _POSSIBLE


def _is_apart(paragraph: Sequence[Line]) -> bool:
    """Tell whether the last of these lines is a statement of its own, and not the end of a sentence or a citation."""
    before = paragraph[-2].text if len(paragraph) > 1 else ""
    is_in_sentence = sum(word.islower() for word in before.split()) > 3
    return not is_in_sentence and not any("et al" in line.text for line in paragraph)


def _paragraph_up_to(line: Line, page: Page) -> list[Line]:
    lines = [line]
    for other in page.above(line):
        if lines[0].marked.startswith(RAISED) or lines[0].baseline - other.baseline > 1.7 * line.size:
            break
        lines.insert(0, other)
    return lines


def _doi_in(line: Line, page: Page) -> str:
    """Return the DOI that starts in a line. It may go on in the next."""
    text = re.sub(r"(10\.\d{4,9}) ?/ ?", r"\1/", line.marked.replace(RAISED, " "))
    if re.search(r"\b10\.\S*[./_-]$|\b10\.$|\b10\.\d+$", text):
        for following in page.below(line)[:1]:
            rest = following.text.split()[0]
            is_rest = not text.endswith(".") or (following.text == rest and re.match(r"[a-z\d]\S*\d", rest))
            text += rest if is_rest and following.baseline - line.baseline < 1.7 * line.size else ""
    return _usable(find_doi(text))


def _usable(doi: str) -> str:
    doi = _PART_OF_PAPER.sub("", doi)
    is_whole = doi.isascii() and UNKNOWN not in doi and re.search(r"/.*\d", doi) and not doi.endswith(("-", "/"))
    return doi if is_whole and not _PLACEHOLDER.search(doi) and not _NO_PAPER.match(doi) else ""


def own_arxiv_id(pages: Sequence[Page]) -> str:
    """Return the id in the stamp that arXiv puts on a first page. Any other may be that of a cited work."""
    stamps = (_STAMP.search(text) for page in pages for text in (page.turned_text, page.text))
    return next((find_arxiv_id(stamp[0]) for stamp in stamps if stamp), "")


def year_of(page: Page, arxiv_id: str) -> str:
    """Return the year in which the page says that the paper appeared, or else that of its arXiv id, or ""."""
    if digits := re.search(r"\d\d", arxiv_id):
        return f"{19 if digits[0] > '90' else 20}{digits[0]}"
    margins = [line.text for line in page.lines if not _MARGIN < line.baseline / page.height < 1 - _MARGIN]
    in_margins = "\n".join(text for text in margins if not re.search(r"(?i:download)|(?: [a-z]+){3}", text))
    for pattern, text in ((re.compile(rf"\({_YEAR}\)"), in_margins), *((pattern, page.text) for pattern in _YEARS)):
        if found := pattern.search(text):
            return found[1]
    return ""
