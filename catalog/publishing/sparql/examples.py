"""Example queries for the SPARQL page. Some name one of the catalogue's own authors, so that they give results."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from catalog.formats.rdf.vocabulary import PREFIXES
from catalog.formats.rdf.writing import CatalogueIris
from catalog.models import Author

_NEWEST = """SELECT ?year ?title ?paper WHERE {
  ?paper a foaf:Document ; dc:title ?title ; dcterms:issued ?year .
}
ORDER BY DESC(?year) ?title
LIMIT 20"""
_PER_YEAR = """SELECT ?year (COUNT(?paper) AS ?papers) WHERE {
  ?paper a foaf:Document ; dcterms:issued ?year .
}
GROUP BY ?year
ORDER BY DESC(?year)"""
_VENUES = """SELECT ?name (COUNT(?paper) AS ?papers) ?venue WHERE {
  ?paper swrc:series ?venue .
  ?venue rdfs:label ?name .
}
GROUP BY ?venue ?name
ORDER BY DESC(?papers) ?name
LIMIT 20"""
_PAPERS_OF = """SELECT ?year ?title ?paper WHERE {
  # Written, edited, or credited without being named in the byline.
  ?paper foaf:maker | swrc:editor | dcterms:contributor <SOMEONE> ; dc:title ?title .
  OPTIONAL { ?paper dcterms:issued ?year }
}
ORDER BY DESC(?year) ?title"""
CO_AUTHORS = """SELECT ?name (COUNT(?paper) AS ?papers) ?person WHERE {
  ?paper foaf:maker <SOMEONE>, ?person .
  ?person foaf:name ?name .
  FILTER (?person != <SOMEONE>)
}
GROUP BY ?person ?name
ORDER BY DESC(?papers) ?name"""
_FIRST_AUTHORS = """SELECT ?title ?printed ?person WHERE {
  ?paper dc:title ?title ; bibo:authorList ?first .
  ?first rdf:first ?person ; rdfs:label ?printed .
}
LIMIT 20"""


@dataclass(frozen=True, slots=True)
class Example:
    label: str
    query: str


def example_queries(base: str) -> list[Example]:
    queries = {
        _("The newest papers"): _NEWEST,
        _("Papers a year"): _PER_YEAR,
        _("The most used venues"): _VENUES,
        _("First authors"): _FIRST_AUTHORS,
    }
    if busiest := Author.objects.public().order_by("-paper_count", "id").first():
        someone = CatalogueIris(base).resource("authors", busiest.slug)
        queries[_("Papers of %s") % busiest] = _PAPERS_OF.replace("SOMEONE", someone)
        queries[_("Co-authors of %s") % busiest] = CO_AUTHORS.replace("SOMEONE", someone)
        queries[_("All about %s") % busiest] = f"DESCRIBE <{someone}>"
    return [Example(label, _with_prefixes(query)) for label, query in queries.items()]


def _with_prefixes(query: str) -> str:
    """Prepend the PREFIX lines that a query uses. This endpoint needs none, but others do."""
    lines = [f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items() if f" {prefix}:" in query]
    return "".join([*lines, "\n", query]) if lines else query
