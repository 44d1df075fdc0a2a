"""Every format. A file is in the first one that recognises it, so the stricter tests come first."""

from functools import partial
from pkgutil import resolve_name

from . import bibtex, csl, dblp_xml, endnote, medline, puma, ris
from .contract import Format, Reader, one_by_one
from .rdf import recognition as rdf
from .sheets import csv_text, xlsx
from .sites import layout


def _on_demand(function: str) -> Reader:
    """Return a Reader that imports `function` on first use, for formats whose libraries are slow to load."""
    return one_by_one(lambda document: resolve_name(f"{__package__}.{function}")(document))


FORMATS = (
    Format(
        name="xlsx",
        label="Excel workbooks (xlsx)",
        extension="xlsx",
        media_type="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        recognises=xlsx.recognises,
        read=one_by_one(xlsx.read),
        write=xlsx.write,
    ),
    Format(
        name="markdown-page",
        label="Markdown pages of Jekyll and Hugo",
        recognises=layout.recognises_page,
        read=lambda documents: resolve_name(f"{__package__}.sites.pages:read")(documents),
    ),
    Format(name="yaml", label="YAML lists", recognises=layout.recognises_list, read=_on_demand("sites.lists:read")),
    Format(name="dblp-xml", label="dblp XML", recognises=dblp_xml.recognises, read=one_by_one(dblp_xml.read)),
    Format(
        name="rdfxml",
        label="RDF/XML",
        extension="rdf",
        media_type="application/rdf+xml",
        recognises=rdf.recognises_rdfxml,
        read=_on_demand("rdf.syntaxes:read_rdfxml"),
    ),
    Format(
        name="ntriples",
        label="N-Triples",
        extension="nt",
        media_type="application/n-triples",
        recognises=rdf.recognises_ntriples,
        read=_on_demand("rdf.syntaxes:read_turtle"),
    ),
    Format(
        name="turtle",
        label="Turtle",
        extension="ttl",
        media_type="text/turtle",
        recognises=rdf.recognises_turtle,
        read=_on_demand("rdf.syntaxes:read_turtle"),
    ),
    Format(
        name="jsonld",
        label="JSON-LD",
        extension="jsonld",
        media_type="application/ld+json",
        recognises=rdf.recognises_jsonld,
        read=_on_demand("rdf.syntaxes:read_jsonld"),
    ),
    Format(
        name="csl-json",
        label="CSL-JSON",
        extension="json",
        media_type="application/vnd.citationstyles.csl+json",
        recognises=csl.recognises,
        read=one_by_one(csl.read),
        write=csl.write,
    ),
    Format(
        name="ris",
        label="RIS",
        extension="ris",
        media_type="application/x-research-info-systems",
        recognises=ris.recognises,
        read=one_by_one(ris.read),
        write=ris.write,
    ),
    Format(name="medline", label="PubMed/MEDLINE", recognises=medline.recognises, read=one_by_one(medline.read)),
    Format(name="puma", label="PUMA pages", recognises=puma.recognises, read=one_by_one(puma.read)),
    Format(
        name="endnote",
        label="EndNote/refer",
        extension="enw",
        media_type="application/x-endnote-refer",
        recognises=endnote.recognises,
        read=one_by_one(endnote.read),
        write=endnote.write,
    ),
    Format(name="d2r", label="D2R pages", recognises=rdf.recognises_d2r, read=_on_demand("d2r:read")),
    Format(
        name="csv",
        label="CSV",
        extension="csv",
        media_type="text/csv",
        recognises=csv_text.recognises,
        read=one_by_one(csv_text.read),
        write=csv_text.write,
    ),
    Format(
        name="bibtex",
        label="BibTeX",
        extension="bib",
        media_type="application/x-bibtex",
        recognises=bibtex.recognises,
        read=bibtex.read,
        write=bibtex.write,
        write_everything=partial(bibtex.write, everything=True),
    ),
    Format(
        name="biblatex",
        label="BibLaTeX",
        extension="bib",
        media_type="application/x-bibtex",
        read=bibtex.read,
        write=partial(bibtex.write, biblatex=True),
        write_everything=partial(bibtex.write, biblatex=True, everything=True),
    ),
)

READABLE = {format_.name: format_ for format_ in FORMATS if format_.read}
WRITABLE = {format_.name: format_ for format_ in FORMATS if format_.write}
