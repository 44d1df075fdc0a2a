"""Links from a paper to other places."""

import re
from collections.abc import Sequence
from enum import StrEnum
from urllib.parse import quote

from msgspec import Struct

MAX_URL_CHARS = 2000


class LinkKind(StrEnum):
    """What a link leads to."""

    WEB = "web"
    PDF = "pdf"
    CODE = "code"
    DATA = "data"
    SLIDES = "slides"
    VIDEO = "video"
    POSTER = "poster"
    SUPPLEMENT = "supplement"
    PROJECT = "project"
    # These two are for machines. They are RDF's owl:sameAs and rdfs:seeAlso.
    SAME_AS = "same_as"
    SEE_ALSO = "see_also"


MACHINE_KINDS = (LinkKind.SAME_AS, LinkKind.SEE_ALSO)

# BibTeX files and spreadsheets give links under these names. The first name of each kind is the one that is written.
LINK_FIELDS = {
    "url": LinkKind.WEB, "ee": LinkKind.WEB, "html": LinkKind.WEB, "link": LinkKind.WEB, "adsurl": LinkKind.WEB,
    "pdf": LinkKind.PDF, "code": LinkKind.CODE, "github": LinkKind.CODE, "repository": LinkKind.CODE,
    "data": LinkKind.DATA, "dataset": LinkKind.DATA, "slides": LinkKind.SLIDES, "video": LinkKind.VIDEO,
    "poster": LinkKind.POSTER, "supp": LinkKind.SUPPLEMENT, "supplement": LinkKind.SUPPLEMENT,
    "website": LinkKind.PROJECT, "blog": LinkKind.PROJECT, "sameas": LinkKind.SAME_AS, "seealso": LinkKind.SEE_ALSO,
}  # fmt: skip


class Link(Struct, frozen=True):
    """A paper's link: a URL and what it leads to."""

    kind: LinkKind
    url: str

    def as_shown_by_url(self) -> "Link":
        """Return the link, as one to a PDF if it is given as a web page but its address names a PDF."""
        return Link(LinkKind.PDF, self.url) if self.kind == LinkKind.WEB and _names_pdf(self.url) else self


def _names_pdf(url: str) -> bool:
    return re.split("[?#]", url, maxsplit=1)[0].lower().endswith(".pdf")


def web_addresses(links: Sequence[Link]) -> list[str]:
    """Return the URLs for a format's general URL field: the web pages, or else a PDF that its address shows as one."""
    pages = [link.url for link in links if link.kind == LinkKind.WEB]
    return pages or [link.url for link in links if link.kind == LinkKind.PDF and _names_pdf(link.url)][:1]


def clean_web_url(text: str) -> str:
    """Return the text as an http or https URL that is safe in HTML, RDF and BibTeX, or else an empty string."""
    text = text.strip().rstrip(";,")  # These only part it from the next one.
    if text.startswith("www."):
        text = f"https://{text}"
    scheme = re.match(r"https?://(?=\w)", text, re.IGNORECASE)
    if scheme is None:
        return ""
    rest = re.sub(r'[\s\x00-\x1f\x7f-\x9f<>"{}|\\^`]', lambda match: quote(match[0]), text[scheme.end() :])
    return scheme[0].lower() + rest if len(rest) < MAX_URL_CHARS - 8 else ""


def web_urls_in(text: str) -> list[str]:
    """Return every URL of a value that may list several. A semicolon inside a URL does not split it."""
    parts = re.split(r"(?<![\s;,])[;,]?\s+(?=https?://)|;(?=https?://)", text.strip())
    return [url for part in parts if (url := clean_web_url(part))]
