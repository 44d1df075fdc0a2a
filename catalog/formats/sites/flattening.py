"""An entry's nested values as the labelled cells that a sheet's row has."""

import re
from collections.abc import Iterator

from catalog.bibliography.identifiers import find_doi, parse_arxiv_id
from catalog.bibliography.links import web_urls_in

from ..sheets.columns import LINK_LABELS, label_of
from .labels import CONTAINERS, LINK_LISTS, THEME_SETTINGS, link_label, site_label
from .trees import Items, Node, Table, as_list, as_text

Cells = Iterator[tuple[str, str]]  # Each is a field's name and its text.

_ADDRESS_KEYS = ("url", "link", "href", "src", "path", "file", "filename", "image", "teaser")
_NAME_KEYS = ("type", "name", "label", "text", "title", "display")
_SITE_ROOT = re.compile(r"\{\{[^{}]{0,40}\}\}")  # Such as Jekyll's `{{ site.baseurl }}`.
_HOST_FIRST = re.compile(r"(?:[\w-]+\.)+(?:com|org|net|edu|io)/")
_FILE = re.compile(r"[^\n]*\.(?:pdf|pptx?|zip|html?|mp4)|/\S+", re.IGNORECASE)
_NO_VALUE = re.compile(r"#|none|n/a|tb[ad]|-", re.IGNORECASE)
_SWITCH = re.compile(r"true|false|yes|no|[01]", re.IGNORECASE)


def cells_of(entry: Table) -> Cells:
    """Yield the entry's values as texts. A field keeps its name, unless its place or its value shows a better one."""
    for key, node in entry.items():
        label = site_label(key)
        if label in THEME_SETTINGS:
            continue
        if label in LINK_LISTS and not isinstance(node, str):
            yield from _links(node, is_main=label in ("link", "url"))
        elif label in ("preview", "header"):
            yield "preview", _address(_first(node, _ADDRESS_KEYS) if isinstance(node, Table) else as_text(node))
        elif label in CONTAINERS and isinstance(node, Table):
            yield from _venue(key, node)
        elif label == "date" and not isinstance(node, str):  # CSL has `date-parts`, or `year`, `month` and `day`.
            yield key, "-".join(re.findall(r"\d+", as_text(node)))
        elif label in ("hugoblox", "ids") and isinstance(node, Table):
            yield from cells_of(node)
        elif isinstance(node, Table) and link_label(key):
            yield from _cell(key, _first(node, _ADDRESS_KEYS) or as_text(node))
        elif isinstance(node, Items) and link_label(key) in LINK_LABELS and label != "project":
            yield from (cell for item in node for cell in _cell(key, as_text(item)))
        else:
            yield from _cell(key, as_text(node))


def _cell(key: str, text: str) -> Cells:
    if not text or _NO_VALUE.fullmatch(text):
        return
    label, link = site_label(key), link_label(key)
    if link and label not in ("number", "page") and _SWITCH.fullmatch(text):  # `pdf: true` only turns a button on.
        if text.lower() not in ("false", "no", "0"):
            yield f"has-{label}", text
    elif label in ("doi", "arxiv") and _is_identifier(label, text):
        yield label, text
    elif link and (label in LINK_LABELS or web_urls_in(_address(text)) or _FILE.fullmatch(text)):
        is_file = link == "url" and text.lower().endswith(".pdf")
        yield "pdf" if is_file else link, _address(text)
    else:
        yield key, text


def _is_identifier(label: str, text: str) -> bool:
    """Tell whether `doi` or `arxiv` holds an identifier or an attempt at one, and not just some page's address."""
    return bool(find_doi(text) if label == "doi" else parse_arxiv_id(text)) or not web_urls_in(text)


def _links(node: Node, *, is_main: bool) -> Cells:
    """Yield the links of a list of mappings with a name and an address, or of a mapping from names to addresses."""
    for item in as_list(node):
        if not isinstance(item, Table):
            yield from _cell("url", as_text(item))
            continue
        address, display = _first(item, _ADDRESS_KEYS), _first(item, ("display",))
        if is_main and display:  # The text of an entry's one link says where the paper appeared.
            yield "citation", display
        if address and (is_main or _first(item, _NAME_KEYS) or len(item) == 1):
            names = [as_text(value) for key, value in item.items() if label_of(key) in _NAME_KEYS]
            yield from _link(next(filter(link_label, names), names[0] if names and not is_main else "url"), address)
        elif provider := _first(item, ("provider",)):
            yield from _cell(provider, _first(item, ("id",)))
        elif not _first(item, _NAME_KEYS):
            for name, value in item.items():
                yield from _link(name, _first(value, _ADDRESS_KEYS) if isinstance(value, Table) else as_text(value))


def _link(name: str, address: str) -> Cells:
    """Yield a named link. One of an unknown kind, such as a news story, is a private field: its DOI is another's."""
    if site_label(name) in ("doi", "arxiv"):
        yield from _cell(name, address)
    else:
        yield from _cell(link_label(name) or f"link-{name}", address)


def _venue(key: str, venue: Table) -> Cells:
    for name, value in venue.items():
        label = label_of(name)
        if label in ("name", "title", "full", "fullname", "long"):
            yield key, as_text(value)
        elif label in ("short", "shortname"):
            yield "abbr", as_text(value)
        else:
            yield from _cell(f"venue-{name}" if link_label(name) and label != "page" else name, as_text(value))


def _first(table: Table, labels: tuple[str, ...]) -> str:
    values = {label_of(key): value for key, value in table.items()}
    return next((as_text(values[label]) for label in labels if values.get(label)), "")


def _address(text: str) -> str:
    text = _SITE_ROOT.sub("", text).strip()
    return f"https://{text}" if _HOST_FIRST.match(text[:200]) else text
