"""Reading alone, beside two other programs that read the same BibTeX."""

import shutil
import sys

from tests.processes import ROOT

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
    if files := _bibtex(bench):
        preparation = "import bibtexparser; text = '\\n'.join(path.read_text('utf-8', 'replace') for path in paths)"
        yield from _timed(bench, "bibtexparser's parse", files, preparation, "bibtexparser.parse_string(text)")


def pandoc(bench):
    if (files := _bibtex(bench)) and shutil.which("pandoc"):
        run = bench.run(["pandoc", "--from=biblatex", "--to=csljson", "--output=pandoc.json", *files])
        yield from run.figures("pandoc's conversion to CSL-JSON")
