"""What the parts measure with. This process stays small, since a child's peak memory starts from its parent's."""

import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tests.processes import Installation


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float  # Of all its processes. Other work on the machine changes this less than the time.

    def figures(self, name):
        return [Figure(name, self.seconds, "s"), Figure(f"{name}, peak memory", self.megabytes, "MB")]


class FailedError(Exception):
    """What was to be measured did not work, so its time would mean nothing."""


@dataclass
class Bench:
    shelf: Installation
    files: list[Path]

    def pubshelf(self, *arguments, statuses=(0,)):
        return self.run([*self.shelf.program, *arguments], statuses)

    def run(self, command, statuses=(0,)):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), env=self.shelf.environment, cwd=self.shelf.home, stdout=output, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0), errors.seek(0)
            if process.returncode not in statuses:
                raise FailedError(f"exit status {process.returncode}: {errors.read()[-500:]}")
            return Run(seconds, usage.ru_maxrss / 1024, output.read(10_000), usage.ru_utime + usage.ru_stime)

    def count_papers(self):
        return int(self.shelf.python("print(Paper.objects.count())"))

    @cached_property
    def busiest(self):
        """The slugs, year, word and sentence that give the longest lists."""
        found = self.shelf.python("""
from collections import Counter
listed = Paper.objects.listed()
titles = listed.values_list("title_text", flat=True)[:2000]
words = Counter(word for title in titles for word in title.lower().split() if len(word) > 4 and word.isalpha())
print(
    *(model.objects.order_by("-paper_count")[0].slug for model in (Author, Venue)),
    listed[0].slug,
    Counter(listed.exclude(year=None).values_list("year", flat=True)).most_common(1)[0][0],
    words.most_common(1)[0][0],
    "How+do+the+{}+{}+of+{}+and+{}+change+with+{}+{}".format(*(word for word, _ in words.most_common(51)[::10])),
)""")
        return dict(zip(("author", "venue", "paper", "year", "word", "sentence"), found.split(), strict=True))


def milliseconds(client, path, status=200, **options):
    start = time.perf_counter()
    with client.stream("GET", path, **options) as response:
        for _ in response.iter_raw():
            pass
    if response.status_code != status:
        raise FailedError(f"{path} answered {response.status_code}")
    return 1000 * (time.perf_counter() - start)


def peak_megabytes(pid):
    """Of a running process and its children together, on Linux."""
    own = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()
    return own + sum(map(peak_megabytes, children))
