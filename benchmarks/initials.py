"""How well initials are linked to people: `python -m benchmarks.initials FILE...`

The given names in half the entries of each file are cut to initials, and the file is imported into an empty catalogue.
The truth is who each name is when the file is imported as it stands. Files that belong together are joined by commas.
"""

import dataclasses
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from msgspec.structs import replace

from .scratch import scratch_catalogue

FREQUENT = 3  # Papers, for a person to count towards the figures.
MEMBERS = (0, 40)  # None, and as many of the most frequent authors as the admin offers to tick.


def abbreviated(reading):
    def cut(name):
        return replace(name, given=" ".join(f"{word[0].upper()}." for word in name.given_words), orcid="", dblp_pid="")

    authors = replace(reading.record.authors, names=tuple(map(cut, reading.record.authors)))
    return dataclasses.replace(reading, record=replace(reading.record, authors=authors))


def authorships_after_import(readings, members=()):
    """By the record's number and the place in its byline. The catalogue is left empty."""
    from django.db import transaction

    from catalog.curation.authors import save_author
    from catalog.importing.inputs import Inputs
    from catalog.importing.plan import Batch
    from catalog.importing.running import import_now
    from catalog.models import Author, Authorship
    from catalog.store.author_index import name_columns

    with transaction.atomic():
        for member in members:
            save_author(Author(**name_columns(member.name), is_member=True), None)
        report = import_now(Inputs(answers=[Batch("benchmark", readings)]))
        numbers = {row["paper"]: number for number, row in enumerate(report.records) if row["outcome"] == "new"}
        rows = Authorship.objects.filter(role="author").select_related("author")
        found = {(numbers[row.paper_id], row.position): row for row in rows}
        transaction.set_rollback(True)
    return found


def measure(paths):
    """For each number of members: how many names were cut, linked to a full name, and linked to the right one."""
    from catalog.formats.reading import InputFile, read_files

    files = read_files([InputFile(path.name, path.read_bytes()) for path in paths])
    readings = [reading for file in files for reading in file.readings if reading.record and not reading.is_container]
    truth = {place: row for place, row in authorships_after_import(readings).items() if not row.name.is_abbreviated}
    papers = Counter(row.author for row in truth.values())
    spellings = defaultdict(set)
    for row in truth.values():
        spellings[row.author].add(row.name.key)
    cut = set(random.Random(1).sample(range(len(readings)), len(readings) // 2))
    halved = [abbreviated(reading) if number in cut else reading for number, reading in enumerate(readings)]
    for count in MEMBERS:
        found = authorships_after_import(halved, [author for author, _ in papers.most_common(count)])
        judged = [
            (found[place].author.name, row.author)
            for place, row in truth.items()
            if place in found and found[place].name.is_abbreviated and papers[row.author] >= FREQUENT
        ]
        linked = [name.key in spellings[person] for name, person in judged if not name.is_abbreviated]
        yield len(judged), len(linked), sum(linked)


def main():
    with scratch_catalogue():
        print("| File | Names |", " | ".join(f"Precision, recall: {count} members" for count in MEMBERS), "|")
        print("| --- | ---: |" + " ---: |" * len(MEMBERS))
        for argument in sys.argv[1:]:
            paths = [Path(name) for name in argument.split(",")]
            results = list(measure(paths))
            cells = [f"{right / (linked or 1):.1%}, {right / (names or 1):.1%}" for names, linked, right in results]
            print(f"| {paths[0].name} | {results[0][0]:,} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
