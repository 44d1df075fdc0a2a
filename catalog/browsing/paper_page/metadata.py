"""A paper as search engines and reference managers read it: Google Scholar's tags, schema.org and Signposting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from msgspec import json

from catalog.bibliography.identifiers import doi_url
from catalog.bibliography.links import LinkKind
from catalog.bibliography.names import Name
from catalog.bibliography.pages import page_ends
from catalog.bibliography.record import THESIS_TYPES, PaperType
from catalog.browsing.display.links import identifiers
from catalog.browsing.languages import in_first_language
from catalog.formats.table import WRITABLE

from .details import PaperDetails

MAX_SIGNPOSTED_AUTHORS = 10  # Proxies refuse long headers.

_CONTAINER_TAGS = {
    PaperType.ARTICLE: "journal_title",
    PaperType.PREPRINT: "journal_title",
    PaperType.INPROCEEDINGS: "conference_title",
}
_SCHEMA_TYPES = {
    **dict.fromkeys([PaperType.ARTICLE, PaperType.INPROCEEDINGS, PaperType.PREPRINT], "ScholarlyArticle"),
    **dict.fromkeys([PaperType.BOOK, PaperType.PROCEEDINGS], "Book"),
    **dict.fromkeys([PaperType.INCOLLECTION, PaperType.INBOOK], "Chapter"),
    **dict.fromkeys(THESIS_TYPES, "Thesis"),
    PaperType.TECHREPORT: "Report",
    PaperType.SOFTWARE: "SoftwareSourceCode",
    PaperType.DATASET: "Dataset",
}


class Signpost(NamedTuple):
    relation: str
    url: str
    media_type: str = ""

    def __str__(self) -> str:
        """Return the link as a Link header has it."""
        return f'<{self.url}>; rel="{self.relation}"' + (f'; type="{self.media_type}"' if self.media_type else "")


class Metadata:
    def __init__(self, details: PaperDetails, origin: str) -> None:
        self._record, self._slug, self._origin = details.record, details.paper.slug, origin
        self.url = origin + details.url
        self._main_url = origin + in_first_language(details.url)  # One paper is not to be cited or indexed as two.
        self.title = self._record.title.as_plain()
        self._abstract = self._record.abstract.on_one_line().as_plain()
        self._files = [origin + file.url for file in details.files]
        self._schema_type = _SCHEMA_TYPES.get(self._record.type, "CreativeWork")

    @property
    def description(self) -> str:
        names = ", ".join(map(str, self._record.creators.names[:10]))
        citation = ". ".join(filter(None, [names, self._record.container, str(self._record.year or "")]))
        return Truncator(self._record.synopsis or self._abstract[:1000] or citation).words(45)

    def scholar_tags(self) -> Iterator[tuple[str, str]]:
        """Yield the name and value of each of Google Scholar's tags. A name is to follow `citation_`."""
        record = self._record
        first_page, last_page = page_ends(record.pages)
        is_thesis, is_report = record.type in THESIS_TYPES, record.type == PaperType.TECHREPORT
        tags = [
            ("title", self.title),
            *(("author", name.inverted) for name in record.authors),
            *(("editor", name.inverted) for name in (() if record.authors else record.creators)),
            ("publication_date", "/".join(map(str, record.date.parts)) if record.date else ""),
            (_CONTAINER_TAGS.get(record.type, "inbook_title"), record.container),
            ("dissertation_institution", record.institution if is_thesis else ""),
            ("technical_report_institution", record.institution if is_report else ""),
            ("technical_report_number" if is_report else "issue", record.number),
            *((name, getattr(record, name)) for name in ("volume", "publisher", "doi", "pmid", "isbn", "issn")),
            ("firstpage", first_page),
            ("lastpage", last_page),
            ("arxiv_id", record.arxiv),
            ("keywords", "; ".join(record.keywords)),
            ("abstract_html_url", self._main_url),
            ("pdf_url", self._own_pdf()),
        ]
        return ((name, value) for name, value in tags if value)

    def _own_pdf(self) -> str:
        """Return the address of a PDF on this site, if there is one. Google Scholar takes none from another site."""
        pdfs = [*self._files, self._record.url(LinkKind.PDF)]
        return next((url for url in pdfs if url.startswith(f"{self._origin}/")), "")

    @property
    def schema_org(self) -> SafeString:
        record = self._record
        container = {
            "@type": "Periodical" if record.type == PaperType.ARTICLE else "CreativeWork",
            "name": record.container,
        }
        is_paged = self._schema_type in ("ScholarlyArticle", "Chapter", "Report")
        obj = {
            "@context": "https://schema.org",
            "@type": self._schema_type,
            "@id": self._origin + reverse("resource", args=["papers", self._slug]),
            "url": self.url,
            "name": self.title,
            "headline": self.title,
            "author" if record.authors else "editor": [_agent(name) for name in record.creators],
            "datePublished": str(record.date or ""),
            "isPartOf": record.container and container,
            "pagination": is_paged and record.pages,
            "publisher": record.publisher and {"@type": "Organization", "name": record.publisher},
            "description": self._abstract,
            "keywords": list(record.keywords),
            "award": record.award,
            "sameAs": [url for *_, url in identifiers(record)],
            "encoding": [
                {"@type": "MediaObject", "contentUrl": url, "encodingFormat": "application/pdf"} for url in self._files
            ],
        }
        text = json.encode({key: value for key, value in obj.items() if value}).decode()
        # So that no value can close the script element.
        return mark_safe(text.replace("<", "\\u003C").replace(">", "\\u003E").replace("&", "\\u0026"))

    def signposts(self) -> list[Signpost]:
        record = self._record
        orcids = [name.orcid for name in record.creators if name.orcid][:MAX_SIGNPOSTED_AUTHORS]
        formats = [WRITABLE[name] for name in ("bibtex", "ris", "csl-json")]
        return [
            Signpost("cite-as", doi_url(record.doi) if record.doi else self._main_url),
            Signpost("type", f"https://schema.org/{self._schema_type}"),
            Signpost("type", "https://schema.org/AboutPage"),
            *(Signpost("author", f"https://orcid.org/{orcid}") for orcid in orcids),
            *(Signpost("item", url, "application/pdf") for url in self._files),
            *(Signpost("describedby", self._export_url(each.extension), each.media_type) for each in formats),
            Signpost("describedby", self._export_url("ttl"), "text/turtle"),
        ]

    def _export_url(self, extension: str) -> str:
        return self._origin + reverse("paper-export", args=[self._slug, extension])


def _agent(name: Name) -> dict[str, Any]:
    agent = {"@type": "Organization" if name.is_organisation else "Person", "name": str(name)}
    return agent | {"sameAs": f"https://orcid.org/{name.orcid}"} if name.orcid else agent
