"""The words for kinds of publication in EndNote, Zotero, CSL, Crossref, Scopus, ORCID and hand-kept sheets."""

import re

from catalog.bibliography.folding import folded_words
from catalog.bibliography.record import PaperType

_NAMES = {
    PaperType.ARTICLE: "journal journalarticle journalpaper articlejournal articlemagazine articlenewspaper "
    "magazinearticle newspaperarticle newsletterarticle electronicarticle articleinpress review reviewarticle "
    "reviewbook bookreview letter editorial erratum note shortsurvey datapaper",
    PaperType.INPROCEEDINGS: "conference conferencepaper paperconference proceedingsarticle proceedingspaper workshop "
    "workshoppaper conferenceabstract conferenceposter poster conferencepresentation conferenceoutput",
    PaperType.PREPRINT: "postedcontent arxiv",
    PaperType.BOOK: "editedbook electronicbook monograph referencebook bookset",
    PaperType.INCOLLECTION: "chapter bookchapter booksection bookpart electronicbooksection encyclopedia "
    "encyclopediaarticle encyclopediaentry entry entryencyclopedia entrydictionary dictionaryentry referenceentry",
    PaperType.PROCEEDINGS: "conferenceproceedings editedvolume journalissue",
    PaperType.THESIS: "dissertation dissertationthesis",  # Crossref and ORCID use these for any degree.
    PaperType.PHDTHESIS: "phd doctoralthesis phddissertation doctoraldissertation",
    PaperType.MASTERSTHESIS: "masterthesis mscthesis bachelorthesis bachelorsthesis bscthesis diplomathesis",
    PaperType.TECHREPORT: "report technicalreport workingpaper governmentdocument standard "
    "technicalstandard deliverable",
    PaperType.SOFTWARE: "computerprogram code",
    PaperType.DATASET: "data database",
    PaperType.BOOKLET: "pamphlet",
    PaperType.UNPUBLISHED: "manuscript unpublishedwork",
    PaperType.MISC: "generic document other miscellaneous",
}
_TYPES = {name: type_ for type_ in PaperType for name in (type_.value, *_NAMES.get(type_, "").split())}
# The first that is in a thesis's label decides. BibLaTeX's keys are `mathesis`, `bathesis` and `phdthesis`.
_DEGREES = {
    PaperType.MASTERSTHESIS: r"m[aá]ster|bachelor|[bm]athesis|diplom|magist|mestrado|maestr[ií]a|hono|undergrad"
    r"|\b[bm]\.? ?(?:sc?|a|eng|phil|tech)\b",
    PaperType.PHDTHESIS: r"ph\.? ?d|d\.?phil|do[ck]tor|dottor|doutor|dissertation|proefschrift|\bdiss\b|\bdr\b|博士",
    PaperType.THESIS: r"^thesis$",
}
_CONFERENCE = re.compile(
    r"\b(?:conference|symposium|workshop|congress|proceedings$|proceedings of the (?:\d|[A-Za-z]+(?:th|st|nd|rd)\b))",
    re.IGNORECASE,
)


def type_named(text: str) -> PaperType | None:
    """Return the type that the text names, whatever its case and spacing, or None."""
    return _TYPES.get("".join(folded_words(text[:100])))


def thesis_type(given: PaperType, label: str) -> PaperType:
    """Return the type of thesis that a label such as `M.Sc. thesis` names, or else the given one."""
    if given == PaperType.MASTERSTHESIS:  # No exporter chooses this type for want of a better one.
        return given
    return next((type_ for type_, words in _DEGREES.items() if re.search(words, label, re.IGNORECASE)), given)


def names_meeting(text: str) -> bool:
    return bool(_CONFERENCE.search(text))


def type_in(container: str) -> PaperType:
    """Guess the type from the container title, for a record that names where it appeared but not what it is."""
    if not container:
        return PaperType.MISC
    return PaperType.INPROCEEDINGS if names_meeting(container) else PaperType.ARTICLE
