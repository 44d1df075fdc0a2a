"""Every format. A file is in the first one that recognises it, so the stricter tests come first."""

from functools import partial

from . import bibtex, d2r, endnote, puma
from .contract import Format, one_by_one

FORMATS = (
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
    Format(name="d2r", label="D2R pages", recognises=d2r.recognises, read=one_by_one(d2r.read)),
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
