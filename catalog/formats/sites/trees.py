"""YAML and TOML as plain trees, within the limits of an import.

Every scalar stays the text that was written, so that the arXiv id 2203.10 keeps its zero and the name No is no boolean.
YAML's tags are ignored, and so cannot make objects.
"""

import re
import tomllib
from dataclasses import dataclass, field
from typing import TypeAlias

import yaml

from catalog.bibliography.limits import MAX_EXPANDED_CHARS, MAX_NESTING

from ..contract import UnreadableFileError

Node: TypeAlias = "str | Items | Table"

MAX_ALIAS_GROWTH = 100  # Aliases may add this many times the file's own length.
_NODE_CHARS = 20  # Even an empty value costs time, so it counts as this long.
_NULLS = ("~", "null", "Null", "NULL")
# These come along with text that is pasted from a PDF, and YAML forbids them or takes them for line ends or words.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\xa0\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_DEEP_TOML_KEY = re.compile(rf"""(?:^|[{{,])[ \t\[]*+(?:(?:[\w -]++|"[^"\n]*+"|'[^'\n]*+')\.){{{MAX_NESTING}}}""", re.M)
_TOO_DEEP = f"It is nested more than {MAX_NESTING} deep."


class BrokenYamlError(UnreadableFileError):
    """The text is not well-formed YAML."""


class Items(list[Node]):
    """A list, with the line on which each of its items starts."""

    def __init__(self) -> None:
        self.lines: list[int] = []


class Table(dict[str, Node]):
    """A mapping, with the lines on which it starts and ends."""

    line = last_line = 1


@dataclass(slots=True)
class _Measured:
    """A node, and how large and deep it is once its aliases are written out."""

    node: Node
    line: int
    anchor: str | None = None
    size: int = _NODE_CHARS
    depth: int = 0
    children: list["_Measured"] = field(default_factory=list)


def parse_yaml(text: str, first_line: int = 1) -> Items:
    """Return the documents of a YAML text. Raise UnreadableFileError if it is broken or past a limit."""
    try:
        return _built(_FORBIDDEN.sub(" ", text), first_line)
    except yaml.MarkedYAMLError as error:
        if "nesting" in (error.problem or ""):  # The parser looks ahead, and may reach its own limit first.
            raise UnreadableFileError(_TOO_DEEP) from error
        # An open quotation mark or bracket is noticed only at the end of the text, far from the mistake.
        is_left_open = "quoted" in (error.context or "") or "flow" in (error.context or "")
        mark = error.context_mark if is_left_open else error.problem_mark
        line = first_line + (mark.line if mark else 0)
        raise BrokenYamlError(
            f"The YAML is broken at line {line}: {error.problem}. Indent with spaces, and put quotation marks round a "
            "value that holds a colon or starts with a sign.",
            line,
        ) from error


def _built(text: str, first_line: int) -> Items:
    """Build the tree from the parser's events, since PyYAML's own loaders recurse and put no limit on aliases."""
    documents = Items()
    unclosed = [_Measured(documents, first_line)]
    anchors: dict[str | None, _Measured] = {}
    allowance = min(MAX_EXPANDED_CHARS, MAX_ALIAS_GROWTH * len(text))
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.CollectionStartEvent):
            node = Table() if isinstance(event, yaml.MappingStartEvent) else Items()
            unclosed.append(_Measured(node, line, event.anchor))
            if len(unclosed) > MAX_NESTING + 1:
                raise UnreadableFileError(_TOO_DEEP, line)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            done = _closed(unclosed.pop(), line)
        elif isinstance(event, yaml.ScalarEvent):
            value = "" if event.value in _NULLS and not event.style else event.value
            done = _Measured(value, line, event.anchor, _NODE_CHARS + len(value))
        elif isinstance(event, yaml.AliasEvent):
            done = anchors.get(event.anchor) or _Measured(f"*{event.anchor}", line)
            allowance -= done.size
            if allowance < 0:
                raise UnreadableFileError("Its aliases expand to far more than the file holds. Write them out.", line)
            if len(unclosed) + done.depth > MAX_NESTING + 1:
                raise UnreadableFileError(_TOO_DEEP, line)
        else:
            continue
        if done.anchor:
            anchors[done.anchor] = done
        unclosed[-1].children.append(done)
    _closed(unclosed.pop(), first_line)
    return documents


def _closed(parent: _Measured, last_line: int) -> _Measured:
    """Move the children into their list or mapping, and add up their measures."""
    node, children = parent.node, parent.children
    if isinstance(node, Items):
        node += [child.node for child in children]
        node.lines = [child.line for child in children]
    elif isinstance(node, Table):
        node.line, node.last_line = parent.line, last_line
        for key, value in zip(children[::2], children[1::2], strict=True):
            if key.node == "<<":
                for merged in value.node if isinstance(value.node, Items) else [value.node]:
                    node |= merged | node if isinstance(merged, Table) else {}
            elif isinstance(key.node, str) and (value.node or key.node not in node):
                node[key.node] = value.node
    parent.size += sum(child.size for child in children)
    parent.depth = 1 + max((child.depth for child in children), default=0)
    parent.children = []
    return parent


def parse_toml(text: str, first_line: int = 1) -> Node:
    """Return the tree of a TOML text. Raise UnreadableFileError if it is broken or past a limit."""
    if _DEEP_TOML_KEY.search(text):  # tomllib takes quadratic time over a key's parts.
        raise UnreadableFileError(_TOO_DEEP)
    try:
        return _from_toml(tomllib.loads("\n" * (first_line - 1) + _FORBIDDEN.sub(" ", text)), 1)
    except RecursionError as error:
        raise UnreadableFileError(_TOO_DEEP) from error
    except ValueError as error:
        raise UnreadableFileError(f"The TOML is broken: {error}.") from error


def _from_toml(value: object, depth: int) -> Node:
    if not isinstance(value, dict | list):
        return str(value).lower() if isinstance(value, bool) else str(value)
    if depth > MAX_NESTING:
        raise UnreadableFileError(_TOO_DEEP)
    if isinstance(value, dict):
        return Table({key: _from_toml(child, depth + 1) for key, child in value.items()})
    items = Items()
    items += [_from_toml(child, depth + 1) for child in value]
    return items


def as_list(node: Node) -> list[Node]:
    return node if isinstance(node, Items) else [node]


def as_text(node: Node) -> str:
    """Return a node on one line, as a private field keeps it."""
    if isinstance(node, Table):
        return ", ".join(f"{key}: {text}" for key, value in node.items() if (text := as_text(value)))
    return "; ".join(filter(None, map(as_text, node))) if isinstance(node, Items) else node.strip()
