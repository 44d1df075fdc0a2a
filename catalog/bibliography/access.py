"""Open access: a paper's status, its licence, and where it can be read free of charge."""

import re

from .identifiers import arxiv_url, doi_url
from .links import LinkKind
from .record import PaperType, Record

CLOSED = "closed"
# The colours are those of Unpaywall and OpenAlex. "open" is for a source that does not say which it is.
OPEN_STATUSES = ("diamond", "gold", "hybrid", "green", "bronze", "open")
# A link to a PDF at one of these may well end at a paywall, so it says nothing about open access.
_PAYWALLED_HOSTS = """doi.org acm.org ieee.org computer.org springer.com springerlink.com nature.com sciencedirect.com
    elsevier.com cell.com wiley.com tandfonline.com sagepub.com jstor.org oup.com cambridge.org siam.org acs.org aps.org
    aip.org iop.org rsc.org science.org sciencemag.org degruyter.com worldscientific.com informs.org iospress.com
    emerald.com""".split()
PAYWALLED_PATTERN = rf"^https?://([^/]*\.)?({'|'.join(map(re.escape, _PAYWALLED_HOSTS))})/"

_WORDS = {
    **dict.fromkeys(["true", "yes", "y", "ja", "1", "x", "oa", "free", "openaccess"], "open"),
    **dict.fromkeys(["false", "no", "n", "nein", "0", "closed", "closedaccess", "restrictedaccess"], CLOSED),
}
# Scopus lists all that hold, as in "All Open Access; Hybrid Gold Open Access; Green Open Access".
_COLOURS = {"hybrid": "hybrid", "diamond": "diamond", "platinum": "diamond", "gold": "gold", "green": "green",
            "bronze": "bronze"}  # fmt: skip
_CREATIVE_COMMONS = re.compile(r"\bcc[ _-]?(?:by|0|zero)\b|\bcreative ?commons\b", re.IGNORECASE)
_CONDITIONS = {"BY": r"\bby\b|ccby|attribution", "NC": r"\bnc\b|non-? ?commercial", "ND": r"\bnd\b|no-? ?deriv",
               "SA": r"\bsa\b|share-? ?alike"}  # fmt: skip
_SOFTWARE_LICENCE = re.compile(r"(?:MIT|ISC|[AL]?GPL|BSD|Apache|MPL|EUPL|EPL|ODbL)(?:[ v-][\w .+-]{0,30})?")


def parse_access(text: str) -> str:
    """Return the status that a file's value states, or else an empty string."""
    words = re.findall(r"[a-z0-9]+", text.lower().removeprefix("info:eu-repo/semantics/"))
    if "not" in words or "non" in words:
        return CLOSED if "open" in words else ""
    if colour := next((status for word, status in _COLOURS.items() if word in words), ""):
        return colour
    return "open" if words in (["open"], ["all", "open", "access"]) else _WORDS.get("".join(words), "")


def licence_named(text: str) -> str:
    """Return the short name of the open licence that a text or address names, such as CC BY 4.0, or else nothing."""
    if not _CREATIVE_COMMONS.search(text):
        return text if _SOFTWARE_LICENCE.fullmatch(text) else ""
    # A copyright line before it may have a "by" of its own.
    named = _CREATIVE_COMMONS.split(text, maxsplit=1)[0]
    terms = text[len(named) :][:200].lower()
    conditions = [name for name, pattern in _CONDITIONS.items() if re.search(pattern, terms)]
    name = "CC0" if re.search(r"cc[ _-]?0|zero", terms) else f"CC {'-'.join(conditions)}" if conditions else ""
    version = re.search(r"\b[1-4]\.[05]\b", terms)
    return f"{name} {version[0]}" if name and version else name


def parse_acceptance_rate(text: str) -> str:
    """Return a rate as a percentage: `34`, `0.34` and `34 %` give `34%`. Other text, such as `24/71`, stays."""
    found = re.fullmatch(r"(\d{1,3}(?:[.,]\d{1,4})?) ?(%?)", text)
    if found is None:
        return text
    number = float(found[1].replace(",", "."))
    percent = number * 100 if number < 1 and not found[2] else number
    return f"{percent:g}%" if percent <= 100 else text


def open_copy(record: Record) -> str:
    """Return the address at which the record says that the paper can be read free of charge, or else nothing."""
    if record.open_url:
        return record.open_url
    if record.arxiv:
        return arxiv_url(record.arxiv)
    if record.type == PaperType.PREPRINT and record.doi:
        return doi_url(record.doi)
    pdfs = (link.url for link in record.links if link.kind == LinkKind.PDF and record.open_access != CLOSED)
    return next((url for url in pdfs if not re.match(PAYWALLED_PATTERN, url)), "")


def is_open(record: Record) -> bool:
    """Tell whether the record shows the paper to be open access. `store.traits` has the same rule for queries."""
    has_open_licence = record.licence.startswith("CC") and record.open_access != CLOSED
    return record.open_access in OPEN_STATUSES or has_open_licence or bool(open_copy(record))
