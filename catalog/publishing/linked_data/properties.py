"""Triples as the rows of a Property and Value table."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rdflib import Literal, URIRef

from catalog.formats.rdf.vocabulary import PREFIXES, term
from catalog.formats.rdf.writing import Triple


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    link: str = ""
    note: str = ""  # A literal's datatype, or the label of the resource that an IRI names.


@dataclass(frozen=True, slots=True)
class Property:
    name: Value
    values: list[Value]
    is_reverse: bool = False


@dataclass(frozen=True, slots=True)
class Part:
    """A byline position or an extra field of a paper. Its IRI is the paper's with a fragment."""

    fragment: str
    properties: list[Property]


@dataclass(frozen=True, slots=True)
class Table:
    properties: list[Property]
    parts: list[Part]


def iri_value(iri: str, base: str, note: str = "") -> Value:
    """Return an IRI as a table cell. The catalogue's own resources link to their tables, so readers can browse them."""
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return Value(f"{prefix}:{iri.removeprefix(namespace)}", iri, note)
    link = iri.replace(f"{base}resource/", f"{base}page/", 1) if iri.startswith(f"{base}resource/") else iri
    return Value(f"<{iri}>", link if link.startswith(("http://", "https://")) else "", note)


def property_table(subject: URIRef, triples: Iterable[Triple], base: str) -> Table:
    outgoing: dict[URIRef, dict[URIRef, list[URIRef | Literal]]] = defaultdict(lambda: defaultdict(list))
    incoming: dict[URIRef, list[URIRef | Literal]] = defaultdict(list)
    for node, predicate, value in dict.fromkeys(triples):
        outgoing[node][predicate].append(value)
        if value == subject:
            incoming[predicate].append(node)
    names = {node: str(labels[0]) for node, rows in outgoing.items() if (labels := rows.get(term("rdfs:label")))}

    def shown(value: URIRef | Literal) -> Value:
        if isinstance(value, Literal):
            return Value(str(value), note=iri_value(value.datatype, base).text if value.datatype else "")
        whole = iri_value(str(value), base, names.get(value, ""))
        return replace(whole, text=f"<#{value.fragment}>") if value.startswith(f"{subject}#") else whole

    def properties(rows: dict[URIRef, list[URIRef | Literal]], *, is_reverse: bool = False) -> list[Property]:
        found = [Property(shown(name), list(map(shown, values)), is_reverse) for name, values in rows.items()]
        return sorted(found, key=lambda row: row.name.text.partition(":")[::-1])  # By local name, as D2R does.

    return Table(
        properties(outgoing[subject]) + properties(incoming, is_reverse=True),
        [Part(node.fragment, properties(rows)) for node, rows in outgoing.items() if node.startswith(f"{subject}#")],
    )
