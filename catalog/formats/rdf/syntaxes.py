"""From Turtle, N-Triples, RDF/XML or JSON-LD to Readings.

pyoxigraph parses, because its parsers cannot load a URL or file, name the line of a mistake, and go on after it.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import tostring

import pyoxigraph
from pyoxigraph import RdfFormat
from rdflib import BNode, Graph, Literal, URIRef

from catalog.bibliography.limits import MAX_EXPANDED_CHARS, MAX_NESTING, MAX_VALUE_CHARS

from ..contract import Document, Reading, UnreadableFileError, failure
from ..json_text import parse_json
from ..xml_text import parse_xml
from .reading import read_graph
from .resources import new_graph

_MAX_MISTAKES = 100
_NO_BASE = "relative:/"  # Relative IRIs need a base, and this one can never become a link.
_STRING = r"QQQ(?:[^Q\\]++|\\.|Q(?!QQ))*+(?:QQQ)?|Q(?:[^Q\\\n]++|\\.)*+Q?"
_STRINGS = "|".join(_STRING.replace("Q", quote) for quote in "\"'")
_TURTLE_TOKEN = re.compile(rf"{_STRINGS}|#[^\n]*+|\\.|(<<|[\[(]|\{{\|)|(>>|[\])]|\|\}})|<[^\s<>]*+>?", re.DOTALL)
_UNSAFE_IN_IRI = re.compile(r'[<>" {}|\\^`]')


def read_turtle(document: Document) -> list[Reading]:
    """Read Turtle, or N-Triples, which is a subset of it."""
    depth = 0
    for token in _TURTLE_TOKEN.finditer(document.text):
        if token.lastindex:
            depth = depth + 1 if token.lastindex == 1 else max(depth - 1, 0)
            if depth > MAX_NESTING:
                raise UnreadableFileError(f"The Turtle is nested more than {MAX_NESTING} deep.")
    return _read(document.text, RdfFormat.TURTLE)


def read_rdfxml(document: Document) -> list[Reading]:
    """Read RDF/XML. The XML is parsed and written out first, so that the RDF parser meets no entity or encoding."""
    return _read(tostring(parse_xml(document.text), encoding="unicode"), RdfFormat.RDF_XML)


def read_jsonld(document: Document) -> list[Reading]:
    parse_json(document.text)
    if re.search(r'"@(?:context|import)"\s*:\s*(?:\[\s*)?"', document.text):
        raise UnreadableFileError(
            "The JSON-LD keeps its @context at another address, which Pubshelf does not load. "
            "Save it with the context in the file, or as Turtle."
        )
    return _read(document.text, RdfFormat.JSON_LD)


def _read(text: str, syntax: RdfFormat) -> list[Reading]:
    mistakes: list[Reading] = []
    readings = list(read_graph(_graph(_quads(text, syntax, mistakes))))
    if not readings and not mistakes:
        raise UnreadableFileError(
            "The RDF describes no publication in SWRC, Dublin Core, BIBO or dblp's terms, which are those that "
            "Pubshelf reads."
        )
    return readings + mistakes if readings else mistakes[:1]


def _quads(text: str, syntax: RdfFormat, mistakes: list[Reading]) -> Iterator[pyoxigraph.Quad]:
    parser = pyoxigraph.parse(text, syntax, base_iri=_NO_BASE, lenient=True)
    for _ in range(_MAX_MISTAKES):
        try:
            yield from parser
        except SyntaxError as error:
            line = error.lineno if syntax != RdfFormat.RDF_XML else None
            if not mistakes or mistakes[-1].line != line:
                cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)[:200]
                mistakes.append(failure(f"A statement of the RDF cannot be read, and is left out: {cause}.", line=line))
        except MemoryError as error:  # pyoxigraph raises this for a token that outgrows its buffer.
            raise UnreadableFileError(f"A value is longer than {MAX_VALUE_CHARS // 2**20} MB.") from error
        else:
            return
    raise UnreadableFileError(
        f"The RDF has {_MAX_MISTAKES} mistakes or more. {mistakes[0].messages[0]}", mistakes[0].line
    )


def _graph(quads: Iterator[pyoxigraph.Quad]) -> Graph:
    """Return the quads as a graph, without datatypes and languages, since every value is read as text."""
    graph = new_graph()
    nodes: dict[object, URIRef | BNode] = {}
    size = 0

    def node_for(part: object) -> URIRef | BNode:
        if part not in nodes:
            is_named = isinstance(part, pyoxigraph.NamedNode)
            nodes[part] = URIRef(_UNSAFE_IN_IRI.sub(_escaped, str(part)[1:-1])) if is_named else BNode(f"b{len(nodes)}")
        return nodes[part]

    for quad in quads:
        value = quad.object
        triple = (
            node_for(quad.subject),
            node_for(quad.predicate),
            Literal(value.value) if isinstance(value, pyoxigraph.Literal) else node_for(value),
        )
        size += sum(len(part) for part in triple if len(part) > 200)  # IRIs of ordinary length do not count.
        if size > MAX_EXPANDED_CHARS:
            raise UnreadableFileError(f"The RDF's prefixes expand to more than {MAX_EXPANDED_CHARS // 2**20} MB.")
        graph.add(triple)
    return graph


def _escaped(character: re.Match[str]) -> str:
    return f"%{ord(character[0]):02X}"
