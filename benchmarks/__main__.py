"""Measure Pubshelf on generated bibliographies or on given files, and print a Markdown table. It needs Linux."""

import argparse
import os
import platform
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from tests import postgres
from tests.processes import Installation

from .bench import Bench, FailedError
from .parts import PARTS
from .workload import write_bibtex

_DECIMALS = {"s": 2, "×": 1}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    workload = parser.add_mutually_exclusive_group()
    sizes = [1_000, 10_000, 100_000]
    workload.add_argument("--papers", nargs="+", type=int, default=sizes, metavar="N", help="default: %(default)s")
    workload.add_argument("--files", nargs="+", type=Path, metavar="FILE", help="import these, as one import")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--postgres", action="store_true", help="on a scratch PostgreSQL server, not on SQLite")
    return parser.parse_args()


def measure(options, papers, failures):
    with ExitStack() as stack:
        shelf = Installation(stack.enter_context(tempfile.TemporaryDirectory(prefix="pubshelf-benchmark-")))
        if options.postgres:
            shelf.environment["DATABASE_URL"] = stack.enter_context(postgres.server())
        files = options.files or [write_bibtex(shelf.home / "generated.bib", papers)]
        bench = Bench(shelf, [path.resolve() for path in files])
        for name, part in PARTS.items():
            if name == "import" or name in options.only:
                try:
                    yield from part(bench)
                except FailedError as error:
                    failures.append(f"{name} failed: {error}")
                    if name == "import":
                        return


def main():
    options = parse_arguments()
    columns = {"given files": None} if options.files else {f"{papers:,} papers": papers for papers in options.papers}
    rows, failures = defaultdict(dict), []
    for column, papers in columns.items():
        for name, value, unit in measure(options, papers, failures):
            rows[name][column] = f"{value:,.{_DECIMALS.get(unit, 0)}f} {unit}".strip()
            print(f"{column}: {name}: {rows[name][column]}", file=sys.stderr)
    database = "PostgreSQL" if options.postgres else "SQLite"
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {database}\n")
    print("| |", " | ".join(columns), "|")
    print("| --- |" + " ---: |" * len(columns))
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(cells.get(column, "") for column in columns), "|")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
