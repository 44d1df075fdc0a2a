"""A person's publications from the SPARQL service that dblp offers to programs. Its web pages check for robots."""

import re
from collections import defaultdict
from itertools import count
from string import Template
from typing import Any, NamedTuple
from urllib.parse import urlencode

from msgspec.structs import replace

from catalog.bibliography.links import Link, LinkKind, clean_web_url
from catalog.formats.contract import Reading

from . import dblp_mirror
from .client import Client
from .contract import Harvest, NotFoundError, ServiceError, State
from .replies import garbled, json_object, text_at, value_at

PAGE_SIZE = 500  # Publications.

_PAUSE = 10  # The crawl delay in the service's robots.txt.
_PID = re.compile(r"(?:(?:https?://)?[\w.-]+/pid/)?(\w{1,3}/[\w-]{1,80})(?:\.\w+)?/?(?:[?#].*)?", re.ASCII)
_SCHEMA = "https://dblp.org/rdf/schema#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
# The other properties repeat these, or serve dblp's own bookkeeping.
_READ = {_TYPE} | {
    _SCHEMA + name
    for name in """title bibtexType doi isbn documentPage listedOnTocPage pagination yearOfPublication
    monthOfPublication publishedIn publishedInJournal publishedInJournalVolume publishedInJournalVolumeIssue
    publishedInBook publishedInBookChapter publishedInSeries publishedInSeriesVolume publishedAsPartOf publishedBy
    thesisAcceptedBySchool signatureDblpName signatureCreator signatureOrdinal signatureOrcid""".split()
}
# Pages are cut between publications, since a signature is a blank node, whose label holds only within one reply.
_PAGE = """{
      SELECT DISTINCT ?subject WHERE { { ?subject dblp:authoredBy $person } UNION { ?subject dblp:editedBy $person } }
      ORDER BY ?subject LIMIT $limit OFFSET $offset
    }"""
_QUERY = Template(f"""PREFIX dblp: <{_SCHEMA}>
SELECT ?subject ?signature ?property ?value WHERE {{
  {{ {_PAGE} ?subject ?property ?value }}
  UNION {{ {_PAGE} ?subject dblp:hasSignature ?signature . ?signature ?property ?value }}
  UNION {{ $person a ?value }}
}}""")


class _Statement(NamedTuple):
    """A value of a publication, or of one of its signatures."""

    signature: str
    property: str
    value: str
    is_literal: bool


def parse_pid(text: str) -> str:
    """Return the pid in text such as `23/7512` or the URL of a person's page, or "" if there is none."""
    found = _PID.fullmatch(text.strip())
    return found[1] if found else ""


def fetch(client: Client, person: str, state: State) -> Harvest:
    if not (pid := parse_pid(person)):
        raise ServiceError(f"“{person[:80]}” is not a dblp pid. Paste the address of the person's page in dblp.")
    try:
        return dblp_mirror.fetch(client, pid, state) if client.settings.dblp_url else _harvest(client, pid)
    except NotFoundError as error:
        raise NotFoundError(f"dblp has no person {pid}. Paste the address of the person's page in dblp.") from error


def _harvest(client: Client, pid: str) -> Harvest:
    publications: dict[str, list[_Statement]] = defaultdict(list)
    classes_of_person = set()
    for offset in count(0, PAGE_SIZE):
        for row in _rows(client, pid, offset):
            subject, signature, property_, value = (
                text_at(row, name, "value") for name in ("subject", "signature", "property", "value")
            )
            if not subject:
                classes_of_person.add(value)
            elif property_ in _READ:
                is_literal = text_at(row, "value", "type") != "uri"
                publications[subject].append(_Statement(signature, property_, value, is_literal))
        if len(publications) < offset + PAGE_SIZE:
            break
    if not publications and not classes_of_person:
        raise NotFoundError
    if not publications:
        return Harvest([], {}, [dblp_mirror.NO_PUBLICATION])
    is_ambiguous = f"{_SCHEMA}AmbiguousCreator" in classes_of_person
    readings = [reading for iri in sorted(publications) for reading in _read(iri, publications[iri])]
    return Harvest(readings, {}, [dblp_mirror.SEVERAL_PEOPLE] if is_ambiguous else [])


def _rows(client: Client, pid: str, offset: int) -> list[Any]:
    query = _QUERY.substitute(person=f"<https://dblp.org/pid/{pid}>", limit=PAGE_SIZE, offset=offset)
    url = f"{client.settings.dblp_sparql_url.rstrip('/')}/sparql?{urlencode({'query': query})}"
    reply = client.get(url, headers={"Accept": "application/sparql-results+json"}, pause=_PAUSE)
    rows = value_at(json_object(reply, "dblp"), "results", "bindings")
    if not isinstance(rows, list):
        raise garbled("dblp")
    return rows


def _read(iri: str, statements: list[_Statement]) -> list[Reading]:
    """Read one publication as a graph of its own. The statements are sorted, since the service keeps no order."""
    from rdflib import BNode, Literal, URIRef  # rdflib takes a while to load.

    from catalog.formats.rdf.reading import read_graph
    from catalog.formats.rdf.resources import new_graph

    graph, paper = new_graph(), URIRef(iri)
    for signature, property_, value, is_literal in sorted(statements, key=lambda each: (each.property, each.value)):
        if signature:
            graph.add((paper, URIRef(f"{_SCHEMA}hasSignature"), BNode(signature)))
        node = Literal(value) if is_literal else URIRef(value)
        graph.add((BNode(signature) if signature else paper, URIRef(property_), node))
    readings = list(read_graph(graph))
    for reading in readings:
        reading.record = reading.record and replace(reading.record, links=_links(iri, statements))
    return readings


def _links(iri: str, statements: list[_Statement]) -> tuple[Link, ...]:
    """Return the links as dblp's XML has them, so that a paper which came from there does not seem changed."""

    def urls(name: str) -> list[str]:
        return sorted(
            filter(None, (clean_web_url(each.value) for each in statements if each.property == _SCHEMA + name))
        )

    pages = [Link(LinkKind.WEB, url).as_shown_by_url() for url in urls("documentPage")]
    anchor = iri.rpartition("/")[2]
    return (*pages, *(Link(LinkKind.SEE_ALSO, f"{url}.html#{anchor}") for url in urls("listedOnTocPage")))
