"""Entry types of BibTeX and BibLaTeX, and what exporters make of them."""

from catalog.bibliography.record import PaperType
from catalog.formats.type_names import type_named

_ALIASES = {
    PaperType.ARTICLE: "suppperiodical review",
    PaperType.INPROCEEDINGS: "conference",
    PaperType.BOOK: "mvbook collection mvcollection reference mvreference periodical",
    PaperType.INCOLLECTION: "inreference suppcollection",
    PaperType.INBOOK: "bookinbook suppbook",
    PaperType.PROCEEDINGS: "mvproceedings",
    PaperType.PHDTHESIS: "dissertation",
    PaperType.MASTERSTHESIS: "masterthesis mscthesis bachelorsthesis bachelorthesis",
    PaperType.TECHREPORT: "report",
    PaperType.SOFTWARE: "softwareversion softwaremodule codefragment artifactsoftware",
    PaperType.DATASET: "data artifactdataset",
    PaperType.MISC: "online electronic www",
}
ENTRY_TYPES = {type_.value: type_ for type_ in PaperType} | {
    alias: type_ for type_, aliases in _ALIASES.items() for alias in aliases.split()
}

_VAGUENESS = {PaperType.BOOK: 1, PaperType.ARTICLE: 2}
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


def type_of_entry(entry_type: str) -> PaperType | None:
    """Return the type that an entry's type names, or None. Other programs' names count too, as in `@journal-article`.

    Semantic Scholar lists several, as in `@['JournalArticle', 'Conference']`, and calls nearly everything an article.
    """
    if entry_type in ENTRY_TYPES:
        return ENTRY_TYPES[entry_type]
    if entry_type.isalpha() and not entry_type.endswith(("article", "paper", "chapter", "section", "thesis")):
        return None  # A word such as `letter` means different things to different programs.
    named = [type_ for name in entry_type.split(",") if (type_ := type_named(name))]
    return min(named, key=lambda type_: _VAGUENESS.get(type_, 0), default=None)
