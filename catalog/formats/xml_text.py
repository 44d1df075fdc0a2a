"""XML within the limits of an import. Nothing outside the text is ever loaded."""

import re
from collections import Counter
from html.entities import html5
from pyexpat import ErrorString
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from catalog.bibliography.limits import MAX_EXPANDED_CHARS, MAX_NESTING

from .contract import UnreadableFileError

_REFERENCE = re.compile(r"&([^\s&;#<>]{1,200});")
_PREDEFINED = ("amp", "lt", "gt", "quot", "apos")
_PROLOGUE = re.compile(
    r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)\s*+)*+<([\w:.-]+)", re.DOTALL
)


def root_name(text: str) -> str:
    """Return the name of the outermost element, or an empty string if the text is not XML."""
    found = _PROLOGUE.match(text, 0, 100_000)
    return found[1] if found else ""


def with_html_entities_resolved(text: str) -> str:
    """Replace `&uuml;` and the like by numeric references. dblp declares them in a DTD that is never loaded."""

    def resolved(reference: re.Match[str]) -> str:
        characters = "" if reference[1] in _PREDEFINED else html5.get(f"{reference[1]};", "")
        return "".join(f"&#{ord(character)};" for character in characters) or reference[0]

    return _REFERENCE.sub(resolved, text)


def parse_xml(text: str) -> Element:
    """Parse XML, or raise UnreadableFileError. RDF/XML declares entities, so they are allowed up to a total size."""
    parser = DefusedXMLParser(forbid_entities=False, forbid_external=True)
    if "<!ENTITY" in text:
        parser.parser.EntityDeclHandler = _EntityBudget(text).declare
    try:
        parser.feed(text.lstrip(" \t"))
        root: Element = parser.close()
    except ParseError as error:
        raise UnreadableFileError(
            f"The XML is broken or cut off: {ErrorString(error.code)}.", error.position[0]
        ) from error
    except DefusedXmlException as error:
        raise UnreadableFileError("The XML includes another file, which Pubshelf does not load.") from error
    level = [root]
    for _ in range(MAX_NESTING):
        if not (level := [child for element in level for child in element]):
            return root
    raise UnreadableFileError(f"The XML is nested more than {MAX_NESTING} deep.")


class _EntityBudget:
    def __init__(self, text: str) -> None:
        self._uses = Counter(_REFERENCE.findall(text))
        self._sizes = dict.fromkeys(_PREDEFINED, 1)
        self._total = 0

    def declare(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        inner = _REFERENCE.findall(value or "")
        if is_parameter or value is None or not all(entity in self._sizes for entity in inner):
            raise UnreadableFileError(
                f"The XML's entity “{name[:80]}” refers to something that Pubshelf does not load."
            )
        size = self._sizes.setdefault(name, len(value) + sum(self._sizes[entity] for entity in inner))
        self._total += size * self._uses[name]
        if self._total > MAX_EXPANDED_CHARS:
            raise UnreadableFileError(f"The XML's entities expand to more than {MAX_EXPANDED_CHARS // 2**20} MB.")
