"""A YAML file that lists papers, such as Jekyll's `_data/publications.yml`. They may be grouped, to any depth."""

import re
from collections import Counter
from collections.abc import Iterator

from ..contract import Document, Reading, UnreadableFileError, failure, within_record_limit
from .entries import Entry, type_of_section
from .labels import AUTHORS, CONTAINERS, LINK_LISTS, TITLES, site_label
from .trees import BrokenYamlError, Items, Node, Table, parse_yaml
from .venues import YEAR

_IDENTIFYING = (*AUTHORS, "citation", "doi", "arxiv")
_DETAILS = frozenset({*_IDENTIFYING, *CONTAINERS})
_LISTS_OF_PAPERS = ("papers", "publications", "pubs", "items", "entries")
_HEADINGS = ("year", "type", "category", "section", "group", "heading", "name", *TITLES)
_NO_PAPERS = "This YAML lists no papers. Each needs a title or a citation, as in “- title: …”."
_ITEM = re.compile(r"( *)-(?: |$)")
_TITLE_LINE = re.compile(r"( *(?:- +)?)(?:title|authors?) *:", re.IGNORECASE)


def read(document: Document) -> list[Reading]:
    lines = document.text.split("\n")
    failures: list[Reading] = []
    try:
        documents = parse_yaml(document.text)
    except BrokenYamlError:
        failures = _take_out_broken_entries(lines)
        documents = parse_yaml("\n".join(lines))
    entries = within_record_limit(entry for node in documents for entry in _entries(node, {}))
    if not entries and not failures:
        raise UnreadableFileError(_NO_PAPERS)
    readings = [entry.read(entry.table.line, _text_of(entry.table, lines)) for entry in entries]
    return sorted(readings + failures, key=lambda reading: reading.line or 0)


def _text_of(table: Table, lines: list[str]) -> str:
    own = lines[table.line - 1 : max(table.line, table.last_line - 1)]
    return "\n".join(line[:10_000] for line in own).rstrip()  # A whole list may stand on one line.


def _entries(node: Node, implied: dict[str, str]) -> Iterator[Entry]:
    """Yield the papers in a node. `implied` is what the groups around it say of them."""
    if isinstance(node, Items):
        has_papers = any(isinstance(item, Table) and _is_paper(item) for item in node)
        for item, line in zip(node, node.lines, strict=True):
            if isinstance(item, str) and item and (has_papers or (len(item) > 40 and re.search(YEAR, item))):
                table = Table(citation=item)
                table.line = line
                yield Entry(table, implied)
            elif found := list(_entries(item, implied)):
                yield from found
            elif has_papers and isinstance(item, Table) and _is_filled(item):
                yield Entry(item, implied)  # It gets a row that says what it lacks.
    elif isinstance(node, Table) and _is_paper(node):
        yield Entry(node, implied)
    elif isinstance(node, Table):
        for key, value in node.items():
            if site_label(key) in _HEADINGS and isinstance(value, str):
                implied = implied | _implied_by(value)
        for key, value in node.items():
            is_keyed = isinstance(value, Table) and _is_paper(value) and re.fullmatch(r"\S*[A-Za-z]\S*\d\S*", key)
            yield from _entries(value, implied | ({"citationkey": key} if is_keyed else _implied_by(key)))


def _is_paper(table: Table) -> bool:
    """Tell whether a mapping describes one paper, and is no group of them, link or person."""
    values = {site_label(key): value for key, value in table.items() if value}
    texts = {label for label, value in values.items() if isinstance(value, str)}
    if any(isinstance(values.get(label), Items) for label in _LISTS_OF_PAPERS):
        return False
    has_title = not texts.isdisjoint(TITLES)
    has_details = not _DETAILS.isdisjoint(values)
    if has_title and has_details:
        return True
    if any(_holds_title(value) for label, value in values.items() if label not in LINK_LISTS):
        return False
    return has_title or not texts.isdisjoint(_IDENTIFYING) or ("name" in texts and has_details)


def _holds_title(node: Node) -> bool:
    if isinstance(node, Table):
        return any(site_label(key) == "title" or _holds_title(value) for key, value in node.items())
    return isinstance(node, Items) and any(map(_holds_title, node))


def _is_filled(table: Table) -> bool:
    """Tell whether a mapping is more than an empty form, or a year's heading with nothing under it."""
    return any(value for key, value in table.items() if site_label(key) != "year")


def _implied_by(heading: str) -> dict[str, str]:
    if re.fullmatch(YEAR, heading):
        return {"year": heading}
    return {"type": heading} if type_of_section(heading) else {}


def _take_out_broken_entries(lines: list[str]) -> list[Reading]:
    """Empty the lines of each entry that is not well-formed by itself, and return a failure for each."""
    failures = []
    for start, end in within_record_limit(_entry_spans(lines)):
        text = "\n".join(lines[start:end])
        try:
            parse_yaml(text, start + 1)
        except UnreadableFileError as error:
            failures.append(failure(str(error), line=start + 1, text=text.rstrip()))
            lines[start:end] = [""] * (end - start)
    return failures


def _entry_spans(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the first and the after-last index of each list item that is indented as most papers are."""
    indents: Counter[int] = Counter()
    open_items: list[int] = []
    for line in lines:
        if item := _ITEM.match(line):
            open_items = [*(indent for indent in open_items[:100] if indent < len(item[1])), len(item[1])]
        if title := _TITLE_LINE.match(line):
            indents.update([indent for indent in open_items if indent < len(title[1])][-1:])
    indent = max(indents, key=indents.__getitem__, default=0)
    start = None
    for index, line in enumerate(lines):
        content = line.lstrip(" ")
        depth = len(line) - len(content)
        if depth > indent or not content or content.startswith(("#", "\t")):
            continue
        # A stray line belongs to the entry above it, unless it opens another entry or group.
        opens_group = content.rstrip().endswith(":") or content.startswith("---") or depth < indent
        if start is not None and (opens_group or _ITEM.match(line)):
            yield start, index
            start = None
        if depth == indent and _ITEM.match(line):
            start = index
    if start is not None:
        yield start, len(lines)
