"""DOIs, arXiv ids, PubMed ids, dblp keys, ORCIDs and ISSNs, wherever exporters put them.

A function that looks for an identifier returns it bare, or an empty string if there is none.
"""

import re
from urllib.parse import quote, unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"{}\\]{1,280}")
_DOI_URL = re.compile(
    r"https?://(?:[\w.-]*doi\.(?:org|acm\.org|ieeecomputersociety\.org|wiley\.com)/|[\w.-]+/doi/(?:\w+/)?(?=10\.)"
    r"|link\.springer\.com/(?:article|chapter|book)/)",
    re.IGNORECASE,
)
_ARXIV_ID = r"(\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,16}(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?(?!\d)"
_BARE_ARXIV = re.compile(rf"(?:abs/)?{_ARXIV_ID}(?: ?\[.*\])?")
_NAMED_ARXIV = re.compile(rf"(?i:arxiv)(?:\.org/(?:abs|pdf|html)/|[.:]? ?(?:preprint |e-prints?,? )?){_ARXIV_ID}")
_PMID = re.compile(r"(?:PMID:? ?|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/)(\d{1,9})\b", re.IGNORECASE)
_DBLP_KEY = r"((?:conf|journals|books|phd|series|reference|tr|ms|data)/[\w/-]{1,150}?)"
_DBLP_URL = re.compile(rf"https?://dblp\.[\w.-]+/rec/(?:bib(?:tex)?\d?/|html/|xml/)?{_DBLP_KEY}(?:\.\w+)?(?:[?#].*)?")
_DBLP_CITATION_KEY = re.compile(rf"(?:DBLP:)?{_DBLP_KEY}", re.ASCII)
_ORCID = re.compile(r"(?<!\d)(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])(?!\d)", re.IGNORECASE | re.ASCII)
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dX])(?![\d-])", re.IGNORECASE | re.ASCII)


def find_doi(text: str) -> str:
    """Return the DOI in a value that is meant to be one, with or without a resolver or percent-encoding."""
    if "%" in text:
        text = unquote(text)
    found = _DOI.search(text)
    if found is None or not found[0].isprintable():
        return ""
    doi = found[0].rstrip(".,;")
    for opening, closing in ("()", "[]", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;")
    return "" if doi.endswith("/") and doi.count("/") == 1 else doi


def doi_in_url(url: str) -> str:
    """Return the DOI in a resolver's URL, or in one known to end in it. In other URLs the path may go on after it."""
    if not _DOI_URL.match(url):
        return ""
    return re.sub(r"/(?:abstract|full|pdf|epdf|meta)$|\.pdf$", "", find_doi(re.split(r"[?#]", url)[0]))


def doi_in_text(text: str) -> str:
    """Return the DOI in free text such as a note, where it must follow `doi` or `doi.org/`."""
    found = re.search(r"\bdoi(?:\.org/|:? ?)(10\.\S+)", text, re.IGNORECASE)
    return find_doi(found[1]) if found else ""


def doi_url(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/:;()")


def find_arxiv_id(text: str) -> str:
    """Return the arXiv id, without its version, from a URL, a DOI or text that names arXiv."""
    found = _NAMED_ARXIV.search(text)
    return found[1] if found else ""


def parse_arxiv_id(text: str) -> str:
    """Return the arXiv id in a value that is meant to be one, so that it need not name arXiv."""
    found = _BARE_ARXIV.fullmatch(text.strip())
    return found[1] if found else find_arxiv_id(text)


def arxiv_url(arxiv_id: str) -> str:
    return f"https://arxiv.org/abs/{arxiv_id}"


def find_pmid(text: str) -> str:
    found = _PMID.search(text)
    return found[1] if found else ""


def parse_pmid(text: str) -> str:
    return text.strip() if re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else find_pmid(text)


def pubmed_url(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"


def dblp_key_in_url(url: str) -> str:
    found = _DBLP_URL.fullmatch(url)
    return found[1] if found else ""


def parse_dblp_key(text: str) -> str:
    """Return the dblp key if the text is one, such as `conf/icpp/MalonyB11`, with or without `DBLP:`."""
    found = "/" in text and _DBLP_CITATION_KEY.fullmatch(text)
    return found[1] if found else ""


def dblp_url(key: str) -> str:
    return f"https://dblp.org/rec/{quote(key)}"


def parse_orcid(text: str) -> str:
    """Return the ORCID in the text, if its check digit (ISO 7064 MOD 11-2) is correct."""
    found = _ORCID.search(text)
    if found is None:
        return ""
    digits = "".join(found.groups()).upper()
    total = 0
    for digit in digits[:-1]:
        total = (total + int(digit)) * 2
    return "-".join(found.groups()).upper() if "0123456789X"[(12 - total % 11) % 11] == digits[-1] else ""


def find_issns(text: str) -> list[str]:
    return [f"{first}-{second.upper()}" for first, second in _ISSN.findall(text)]
