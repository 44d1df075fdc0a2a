"""Every format. A file is in the first one that recognises it, so the stricter tests come first."""

from functools import partial

from . import bibtex
from .contract import Format

FORMATS = (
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
