"""Whole commands, their start-up included."""

from dataclasses import replace

from benchmarks.bench import FailedError, Figure
from tests.processes import Installation

_SOME_RECORDS_MAY_FAIL = (0, 1)


def first_import(bench):
    bench.pubshelf("migrate")
    yield Figure("a command's start-up", bench.pubshelf("export").seconds, "s")
    run = bench.pubshelf("import", *bench.files, statuses=_SOME_RECORDS_MAY_FAIL)
    if not (papers := bench.count_papers()):
        raise FailedError("no paper went in")
    yield Figure("papers", papers)
    yield from run.figures("import")


def second_import(bench):
    before = bench.count_papers()
    run = bench.pubshelf("import", *bench.files, statuses=_SOME_RECORDS_MAY_FAIL)
    if added := bench.count_papers() - before:
        raise FailedError(f"it added {added} papers")
    yield from run.figures("the same import again")


def export(bench):
    for format_name in ("bibtex", "csl-json", "turtle"):
        run = bench.pubshelf("export", "--format", format_name, "-o", "export")
        yield from run.figures(f"export as {format_name}")


def backup(bench):
    yield from bench.pubshelf("backup", "backup.zip").figures("backup")
    copy = replace(bench, shelf=Installation.with_catalogue(bench.shelf.home / "copy"))
    yield from copy.pubshelf("restore", bench.shelf.home / "backup.zip").figures("restore into SQLite")


def build(bench):
    """The memory is that of the largest of its processes, of which there are up to three beside the command itself."""
    run = bench.pubshelf("build", "site")
    yield from run.figures("build")
    yield Figure("build, processor time", run.processor_seconds, "s")
