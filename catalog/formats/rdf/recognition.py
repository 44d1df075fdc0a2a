"""Which RDF syntax a file is in. Every import asks, so this does without the RDF libraries, which are slow to load."""

import re

from ..contract import Document
from ..fields import found_before_bibtex
from ..xml_text import root_name

_COMMENTS = r"(?:\s++|#[^\n]*+)*+"
_SUBJECT = r"(?:<[^\s<>]*+>|_:\S++)"
_N_TRIPLES = re.compile(rf"{_COMMENTS}{_SUBJECT}[ \t]+<\w+:[^\s<>]*+>[ \t]+[<\"_][^\n]*\.[ \t]*(?:\n|$)")
_TURTLE = re.compile(rf"{_COMMENTS}(?:@?(?i:prefix)\s+[\w.-]*:\s*<|@?(?i:base)\s+<|{_SUBJECT}\s+(?:a\s+<|<https?:))")
_JSON_LD_KEY = re.compile(r'"@(?:context|id|graph|type)"\s*:')
_D2R_ROW = re.compile(
    r"(?:^|[>)] )[ \t]*(?:dc:identifier\s+DBLP |is \w+:\w+ of\s|\w+:\w+\s[^\n\"]{1,2000}?\(xsd:\w+\))", re.MULTILINE
)


def recognises_turtle(document: Document) -> bool:
    return bool(_TURTLE.match(document.text))


def recognises_ntriples(document: Document) -> bool:
    return bool(_N_TRIPLES.match(document.text))


def recognises_rdfxml(document: Document) -> bool:
    return root_name(document.text).rpartition(":")[2] == "RDF"


def recognises_jsonld(document: Document) -> bool:
    return document.text.lstrip()[:1] in ("[", "{") and bool(_JSON_LD_KEY.search(document.text))


def recognises_d2r(document: Document) -> bool:
    return bool(found_before_bibtex(_D2R_ROW, document.text[:200_000]))
