"""Serialises triples: rdflib lays out one resource for people to read, and pyoxigraph streams a whole list."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import pyoxigraph
from pyoxigraph import RdfFormat
from rdflib import Graph, Literal

from catalog.formats.rdf.vocabulary import PREFIXES
from catalog.formats.rdf.writing import Triple
from catalog.store.bulk import chunks

SYNTAXES = {
    "turtle": RdfFormat.TURTLE,
    "rdfxml": RdfFormat.RDF_XML,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
}
# What a client may ask for, and the syntax that it gets. Turtle is valid N3.
MEDIA_TYPES = {syntax.media_type: name for name, syntax in SYNTAXES.items()} | {
    "application/x-turtle": "turtle", "text/n3": "turtle", "application/json": "jsonld",
}  # fmt: skip

_TRIPLES_AT_A_TIME = 500  # More would live long enough to keep the garbage collector busy.
_TURTLE_START = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
_XML_NAMESPACES = "".join(f'\n  xmlns:{prefix}="{iri}"' for prefix, iri in PREFIXES.items())
# For each syntax: the start of a document, what goes between two parts, the end, and the start and end of a part.
_FRAMES = {
    "turtle": (f"{_TURTLE_START}\n", b"", b"", rb"(?:@prefix .*\n)*", b""),
    "rdfxml": (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{_XML_NAMESPACES}>',
        *(b"", b"\n</rdf:RDF>\n", rb"<\?xml[^>]*>\s*<rdf:RDF[^>]*>", b"\n</rdf:RDF>"),
    ),
    "ntriples": ("", b"", b"", b"", b""),
    "jsonld": ("[", b",\n", b"]\n", rb"\[", b"]"),
}


def document(triples: Iterable[Triple], syntax: str, prefixes: dict[str, str] | None = None) -> bytes:
    prefixes = prefixes or PREFIXES
    graph = Graph(bind_namespaces="none")
    for prefix, iri in prefixes.items():
        graph.bind(prefix, iri)
    graph += triples
    return graph.serialize(format=SYNTAXES[syntax].media_type, encoding="utf-8", context=prefixes)


def stream(triples: Iterable[Triple], syntax: str) -> Iterator[bytes]:
    """Yield one RDF document in chunks. pyoxigraph writes only whole documents, so one per batch is spliced in."""
    start, between, end, part_start, part_end = _FRAMES[syntax]
    yield start.encode()
    for index, part in enumerate(chunks(triples, _TRIPLES_AT_A_TIME)):
        text = pyoxigraph.serialize(map(_triple, part), format=SYNTAXES[syntax], prefixes=PREFIXES) or b""
        body = re.sub(rb"\A" + part_start, b"", text, count=1).removesuffix(part_end)
        yield between + body if index else body
    yield end


def _triple(triple: Triple) -> pyoxigraph.Triple:
    subject, predicate, value = triple
    object_: pyoxigraph.NamedNode | pyoxigraph.Literal
    if type(value) is not Literal:
        object_ = _named(str(value))
    elif value.datatype is None:
        object_ = pyoxigraph.Literal(value)
    else:
        object_ = pyoxigraph.Literal(value, datatype=_named(str(value.datatype)))
    return pyoxigraph.Triple(_named(str(subject)), _named(str(predicate)), object_)


_named = lru_cache(maxsize=4096)(pyoxigraph.NamedNode)
