"""Reading the nodes of an RDF graph."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from rdflib import Graph, Literal, URIRef
from rdflib.term import Node

from .vocabulary import prefixed, term

_LABELS = ("foaf:name", "swrc:name", "dblp:primaryCreatorName", "dblp:creatorName", "dblp:primaryFullPersonName")
TITLES = ("dc:title", "dcterms:title", "swrc:title", "dblp:title")


def new_graph() -> Graph:
    """Return an empty graph in the store that is quickest to fill, and that keeps the order of the file."""
    return Graph(store="SimpleMemory", bind_namespaces="none")


class Resource:
    """A view of one node of a graph, with its properties by prefixed name."""

    def __init__(self, graph: Graph, node: Node, known: dict[Node, "Resource"]) -> None:
        self.graph, self.node, self._known = graph, node, known

    @cached_property
    def properties(self) -> dict[str, list["Resource"]]:
        found: dict[str, list[Resource]] = {}
        if not self.is_literal:
            for predicate, value in self.graph.predicate_objects(self.node):
                found.setdefault(prefixed(str(predicate)), []).append(self.other(value))
        return found

    def other(self, node: Node) -> "Resource":
        """Return another node's Resource. It is cached, so that a shared volume or person is looked up once."""
        if isinstance(node, Literal):
            return Resource(self.graph, node, self._known)
        if node not in self._known:
            self._known[node] = Resource(self.graph, node, self._known)
        return self._known[node]

    @property
    def is_literal(self) -> bool:
        return isinstance(self.node, Literal)

    @property
    def iri(self) -> str:
        return str(self.node) if isinstance(self.node, URIRef) else ""

    def all(self, *names: str) -> list["Resource"]:
        return [value for name in names for value in self.properties.get(name, ())]

    def first(self, *names: str) -> "Resource | None":
        return next((self.properties[name][0] for name in names if name in self.properties), None)

    def text(self, *names: str) -> str:
        value = self.first(*names)
        return str(value.node) if value and (value.is_literal or value.iri) else ""

    @cached_property
    def classes(self) -> list[str]:
        return [prefixed(value.iri) for value in self.all("dblp:bibtexType", "rdf:type")]

    @property
    def label(self) -> str:
        return str(self.node) if self.is_literal else self.text(*_LABELS, *TITLES, "rdfs:label", "rdf:value")

    def path_after(self, pattern: str) -> str:
        """Return the decoded rest of the IRI after `pattern`, or an empty string if that does not match."""
        found = re.search(pattern, self.iri)
        return unquote(self.iri[found.end() :]) if found else ""

    def cells(self) -> Iterator["Resource"]:
        """Yield the cells of the rdf:List that starts at this node."""
        seen: set[Node] = set()
        cell: Resource | None = self
        while cell and cell.node != term("rdf:nil") and cell.node not in seen and "rdf:first" in cell.properties:
            seen.add(cell.node)
            yield cell
            cell = cell.first("rdf:rest")

    def sequence(self) -> list["Resource"]:
        """Return the members of this rdf:Seq, in order."""
        numbered = [name for name in self.properties if re.fullmatch(r"rdf:_[0-9]{1,9}", name)]
        return self.all(*sorted(numbered, key=lambda name: int(name.removeprefix("rdf:_"))))
