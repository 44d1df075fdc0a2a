"""The headers that reference managers, databases and publishers write, those of hand-kept sheets, and our own."""

import re
from collections.abc import Sequence

from catalog.bibliography.folding import folded_words
from catalog.bibliography.links import LINK_FIELDS, LinkKind
from catalog.bibliography.record import text_fields_except
from catalog.bibliography.wording import field_label

# Each column's headers in order of preference. Pubshelf writes the first.
WRITTEN = {
    "key": "Citation key|BibTeX key|Cite key",
    "type": "Item type|Document type|Publication type|Entry type|Content type|Type|Kind|Typ",
    "authors": "Author full names|Authors|Author|Author names|Author/s|Creators|Autoren|Autor|Auteurs|Autores",
    "title": "Title|Article title|Document title|Paper title|Item title|Titel|Titre|Titulo|Paper",
    "container": "Published in|Publication title|Source title|Journal|Book title|Conference|Publication|Venue"
    "|Journal/Book|Journal/Conference|Conference/Journal|Journal name|Proceedings|Conference name|Zeitschrift|Source",
    "year": "Year|Publication year|Year of publication|Jahr|Annee|Ano",
    "date": "Date|Publication date|Published|Datum",
    "status": "Status|Publication stage",
    "volume": "Volume|Vol|Journal volume|Band",
    "number": "Issue|Journal issue|Issue number|Number|No|Heft",
    "pages": "Pages|Page|pp|Page range|Pagination|Seiten",
    "doi": "DOI|Item DOI|DOI link",
    "editors": "Editors|Editor|Herausgeber",
    "publisher": "Publisher|Verlag",
    "address": "Place|Address|Location",
    "series": "Series|Series title|Book series title",
    "edition": "Edition",
    "chapter": "Chapter",
    "version": "Version",
    "institution": "Institution|School|University",
    "organization": "Organization|Organisation",
    "genre": "Genre|Type",
    "howpublished": "How published",
    "venue_abbreviation": "Venue abbreviation|Abbr",
    "language": "Language|Language of original document",
    "isbn": "ISBN|ISBNs",
    "issn": "ISSN",
    "arxiv": "arXiv|arXiv id",
    "pmid": "PubMed id|PMID",
    "dblp_key": "dblp key",
    "keywords": "Keywords|Author keywords|Manual tags|Tags|Topics",
    "award": "Award",
    "note": "Printed note",
    "abstract": "Abstract|Abstract note",
}
# These follow the links and the annex, so that the columns before them stay where scripts expect them.
WRITTEN_LAST = {
    "open_access": "Open-access status|Open access|Open access designations|OA status|OA",
    "open_url": "Open copy|Open-access URL|OA URL|OA link|Repository link",
    "licence": "Licence|License|Lizenz",
    "acceptance_rate": "Acceptance rate|Annahmequote",
}
WRITTEN_LAST |= {name: field_label(name) for name in text_fields_except(*WRITTEN, *WRITTEN_LAST)}
# These follow from the catalogue that wrote the file, and are not read back.
STANDING_HEADERS = ("Projects", "Members", "Refereed", "Category", "Open access")
ANNEX = "Pubshelf annex"
LINKS = {kind: next(name for name in LINK_FIELDS if LINK_FIELDS[name] == kind) for kind in LinkKind}
CONTINUED = " (continued)"

_ONLY_READ = {
    "month": "Month|Monat",
    "first_page": "Page start|Start page|First page",
    "last_page": "Page end|End page|Last page",
    "article_number": "Art. No.|Article number",
    "annex": ANNEX,
    "extra": "Extra",
}


def label_of(header: str) -> str:
    """Return a header's label, which ignores case, spacing, punctuation and a bracketed remark as in `Author(s)`."""
    header = header[:200]
    return "".join(folded_words(re.sub(r"\([^()]*\)", "", header) or header))


LABELS = {
    name: " ".join(map(label_of, headers.split("|"))) for name, headers in (WRITTEN | WRITTEN_LAST | _ONLY_READ).items()
}
LINK_LABELS = LINK_FIELDS | {"pdflink": LinkKind.PDF, "linkattachments": LinkKind.WEB, "articleurl": LinkKind.WEB}
_KNOWN = {label for labels in LABELS.values() for label in labels.split()} | set(LINK_LABELS)
_TITLES = set(LABELS["title"].split())


def is_known(header: str) -> bool:
    return label_of(header) in _KNOWN


def known_headers(cells: Sequence[str]) -> int:
    """Count the cells of a row that are headers Pubshelf knows. Return 0 if none is a title header."""
    labels = {label_of(cell) for cell in cells[:500] if cell}
    return len(labels & _KNOWN) if labels & _TITLES else 0
