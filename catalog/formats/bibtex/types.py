"""Entry types of BibTeX and BibLaTeX, and what exporters make of them."""

import re

from catalog.bibliography.record import THESIS_TYPES, PaperType

_ALIASES = {
    PaperType.ARTICLE: "suppperiodical review",
    PaperType.INPROCEEDINGS: "conference",
    PaperType.BOOK: "mvbook collection mvcollection reference mvreference periodical",
    PaperType.INCOLLECTION: "inreference suppcollection",
    PaperType.INBOOK: "bookinbook suppbook",
    PaperType.PROCEEDINGS: "mvproceedings",
    PaperType.PHDTHESIS: "thesis dissertation",
    PaperType.MASTERSTHESIS: "masterthesis mscthesis bachelorsthesis bachelorthesis",
    PaperType.TECHREPORT: "report",
    PaperType.SOFTWARE: "softwareversion softwaremodule codefragment artifactsoftware",
    PaperType.DATASET: "data artifactdataset",
    PaperType.MISC: "online electronic www",
}
ENTRY_TYPES = {type_.value: type_ for type_ in PaperType} | {
    alias: type_ for type_, aliases in _ALIASES.items() for alias in aliases.split()
}

_PATENT_OFFICES = {"de": "German", "eu": "European", "fr": "French", "uk": "British", "us": "US"}
# BibLaTeX's `type` may be a key for a phrase. Those that say no more than the entry type are empty.
GENRE_KEYS = {
    "phdthesis": "", "mathesis": "", "mastersthesis": "", "techreport": "", "resreport": "Research report",
    "candthesis": "Candidate thesis", "bathesis": "Bachelor's thesis", "software": "", "patent": "",
    **{f"patent{code}": f"{name} patent" for code, name in _PATENT_OFFICES.items()},
    **{f"patreq{code}": f"{name} patent request" for code, name in _PATENT_OFFICES.items()},
    "patreq": "Patent request",
    "Article": "",  # Web of Science
}  # fmt: skip

_BELOW_DOCTORATE = re.compile(
    r"master|mathesis|bachelor|bathesis|diplom|hono|\b[bm]\.? ?(?:sc?|a|eng)\b", re.IGNORECASE
)


def thesis_type(type_: PaperType, genre: str) -> PaperType:
    """Make a thesis a master's thesis if `genre` names a lower degree. Zotero and BibLaTeX have one type for all."""
    return PaperType.MASTERSTHESIS if genre and type_ in THESIS_TYPES and _BELOW_DOCTORATE.search(genre) else type_
