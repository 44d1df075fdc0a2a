"""Who wrote or edited a paper in a graph, and in what order."""

import re

from msgspec.structs import replace

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.name_parsing import names_organisation, organisation, parse_name, person
from catalog.bibliography.names import Byline, Name

from ..dblp_keys import byline_by_key
from .resources import Resource

AUTHORS = ("bibo:authorList", "dc:creator", "dcterms:creator", "foaf:maker", "swrc:author", "dblp:authoredBy")
EDITORS = ("bibo:editorList", "swrc:editor", "bibo:editor", "dblp:editedBy")


def byline_in(paper: Resource, properties: tuple[str, ...], dblp_key: str) -> Byline:
    """Return the people in the order of dblp's signatures or of an RDF list, or else in that of the dblp key."""
    if names := _names_in_signatures(paper, as_editor=properties == EDITORS):
        return Byline(names)
    for value in paper.all(*properties):
        names = tuple(filter(None, [*map(_name_in_cell, value.cells()), *map(_name_of, value.sequence())]))
        if names:
            return Byline(names)
    people = next(filter(None, map(paper.all, properties)), [])
    if len(people) == 1 and people[0].is_literal and not names_organisation(people[0].label):
        return parse_byline(people[0].label)  # One text may list them all.
    return byline_by_key(list(filter(None, map(_name_of, people))), dblp_key)


def _names_in_signatures(paper: Resource, *, as_editor: bool) -> tuple[Name, ...]:
    signed = []
    for signature in paper.all("dblp:hasSignature"):
        if ("dblp:EditorSignature" in signature.classes) != as_editor:
            continue
        creator = signature.first("dblp:signatureCreator")
        name = parse_name(signature.text("dblp:signatureDblpName")) or (creator and _name_of(creator))
        if name:
            ordinal = signature.text("dblp:signatureOrdinal")
            orcid = parse_orcid(signature.text("dblp:signatureOrcid")) or name.orcid
            name = replace(name, orcid=orcid, dblp_pid=_pid(creator) if creator else "")
            signed.append((int(ordinal) if re.fullmatch(r"[0-9]{1,9}", ordinal) else 0, name))
    return tuple(name for _, name in sorted(signed, key=lambda pair: pair[0]))


def _name_in_cell(cell: Resource) -> Name | None:
    """Return the name in one cell of an rdf:List, preferring its label, where Pubshelf puts the name as printed."""
    printed = cell.text("rdfs:label")
    return parse_name(printed) if printed else _name_of(cell.all("rdf:first")[0])


def _name_of(agent: Resource) -> Name | None:
    family = agent.text("foaf:familyName", "foaf:family_name", "foaf:surname", "foaf:lastName", "swrc:lastName")
    text = agent.label or agent.path_after(r"/resource/authors/").replace("_", " ")
    if family:
        name = person(family, agent.text("foaf:givenName", "foaf:givenname", "foaf:firstName", "swrc:firstName"))
    elif not text:
        raise BadValueError(f"The file gives no name for its author or editor {agent.iri[:200]}".rstrip() + ".")
    elif {"foaf:Organization", "foaf:Group", "swrc:Organization", "dblp:Group"} & {*agent.classes}:
        name = organisation(text)
    else:
        name = parse_name(text)
    if name is None or agent.is_literal:
        return name
    aliases = [agent, *agent.all("owl:sameAs", "dblp:orcid")]
    orcid = next(filter(None, (parse_orcid(alias.path_after(r"//orcid\.org/")) for alias in aliases)), "")
    return replace(name, orcid=orcid, dblp_pid=next(filter(None, map(_pid, aliases)), ""))


def _pid(agent: Resource) -> str:
    pid = agent.path_after(r"//dblp\.[\w.-]+/pid/")
    return pid if re.fullmatch(r"[\w/-]{1,100}", pid) else ""
