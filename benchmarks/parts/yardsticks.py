"""Reading and importing, beside two other programs that read the same BibTeX."""

import shutil
import sys
import tempfile
from dataclasses import replace
from statistics import median

from benchmarks.bench import Figure
from tests.processes import ROOT, Installation

_ROUNDS, _ENOUGH_SECONDS = 7, 50
_TIMED = """
import pathlib, sys, time
paths = [pathlib.Path(name) for name in sys.argv[1:]]
{}
start = time.perf_counter()
{}
print(time.perf_counter() - start)
"""


def _timed(bench, name, files, preparation, work):
    run = bench.run([sys.executable, "-c", _TIMED.format(preparation, work), *files])
    return run._replace(seconds=float(run.output)).figures(name)


def _bibtex(bench):
    return [path for path in bench.files if path.suffix == ".bib"]


def reading(bench):
    preparation = f"sys.path.insert(0, {str(ROOT)!r}); from catalog.formats.reading import InputFile, read_files"
    work = "read_files([InputFile(path.name, path.read_bytes()) for path in paths])"
    return _timed(bench, "reading into Records", bench.files, preparation, work)


def bibtexparser(bench):
    """It takes turns with an import into SQLite, so that a machine whose speed drifts is fair to both."""
    preparation = "import bibtexparser; text = '\\n'.join(path.read_text('utf-8', 'replace') for path in paths)"
    parses, imports = [], []
    while _bibtex(bench) and len(imports) < _ROUNDS and sum(imports) < _ENOUGH_SECONDS:
        parse, _ = _timed(bench, "", _bibtex(bench), preparation, "bibtexparser.parse_string(text)")
        parses.append(parse.value)
        with tempfile.TemporaryDirectory() as home:
            fresh = replace(bench, shelf=Installation.with_catalogue(home))
            imports.append(fresh.pubshelf("import", *_bibtex(bench), statuses=(0, 1)).seconds)
    if imports:
        yield Figure("bibtexparser's parse", median(parses), "s")
        yield Figure("an import, in turns with it", median(imports), "s")
        yield Figure("the import as a multiple of the parse", median(imports) / median(parses), "×")


def pandoc(bench):
    if (files := _bibtex(bench)) and shutil.which("pandoc"):
        run = bench.run(["pandoc", "--from=biblatex", "--to=csljson", "--output=pandoc.json", *files])
        yield from run.figures("pandoc's conversion to CSL-JSON")
