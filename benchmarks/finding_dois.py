"""How well DOIs are found by title: `python -m benchmarks.finding_dois FILE...`

A mock of Crossref answers from the files' records that have a DOI, and from near misses that are made of them. A seeded
sample of those records is then searched for without its DOIs, in several forms. A third of the sample is taken out of
the mock, so that only near misses answer for it.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.record import PaperType, Status
from catalog.enquiring.judging import judge
from catalog.formats.reading import InputFile, read_files
from catalog.services import crossref
from catalog.services.client import Client
from tests.services.mock_libraries import serve_crossref
from tests.services.mock_server import MockServer

SAMPLE = 600
TYPES = {
    PaperType.ARTICLE: "journal-article",
    PaperType.INPROCEEDINGS: "proceedings-article",
    PaperType.INCOLLECTION: "book-chapter",
    PaperType.BOOK: "book",
}


def as_work(record):
    people = [{"given": name.given, "family": name.full_family} for name in record.authors]
    titles = {"title": [record.title.as_plain()], "container-title": [record.container] if record.container else []}
    place = {"volume": record.volume, "issue": record.number, "page": record.pages}
    return {"DOI": record.doi, "type": TYPES[record.type], "author": people, **titles, **place, **dated(record.year)}


def dated(year):
    return {"issued": {"date-parts": [[year]]}}


def near_misses(record, chance):
    """Three of the other works that a search for the record's title and author could bring up."""
    work, title = as_work(record), record.title.as_plain()
    elsewhere = {"volume": "", "issue": "", "page": "901-912"}
    journal = {"type": "journal-article", "container-title": ["Journal of Extended Results"], **elsewhere}
    workshop = {"type": "proceedings-article", "container-title": ["Workshop on Early Ideas"], **elsewhere}
    changes = [
        journal | dated(record.year + 1),
        journal,
        workshop | dated(record.year - 1),
        workshop,
        {"type": "book-chapter", "container-title": ["Collected Papers"], **elsewhere, **dated(record.year + 6)},
        {"type": "posted-content", "container-title": [], "volume": "", "issue": "", "page": ""},
        {"title": [f"Erratum to: {title}"], "page": "901"},
        {"title": [f"{title} II"], "page": "901-912"},
        {"title": [f"{title} (Extended Abstract)"], "page": "901-902"},
        {"author": [{"given": "Oda", "family": "Wintermute"}], "page": "901-902"},  # A review of it, or a reply.
    ]
    return [work | change | {"DOI": f"{record.doi}.miss{n}"} for n, change in enumerate(chance.sample(changes, 3))]


def with_initials(record):
    names = (replace(name, given=" ".join(f"{word[0]}." for word in name.given_words)) for name in record.authors)
    return replace(record, authors=replace(record.authors, names=tuple(names)))


def unplaced(record):
    return replace(record, volume="", number="", pages="")


FORMS = {
    "As in the file": lambda record: record,
    "Initials, and no volume or pages": lambda record: with_initials(unplaced(record)),
    "No venue either": lambda record: replace(with_initials(unplaced(record)), container=""),
    "The year is one too early": lambda record: replace(record, date=PartialDate(record.year - 1)),
    "Accepted, a year earlier": lambda record: replace(
        unplaced(record), status=Status.ACCEPTED, date=PartialDate(record.year - 1)
    ),
}


def measure(records):
    """Return for each form the numbers of sure, right and doubtful matches, and how many papers the mock has."""
    chance = random.Random(1)
    sample = chance.sample(records, min(SAMPLE, len(records)))
    absent = {record.doi for record in sample[::3]}
    works = [as_work(record) for record in records if record.doi not in absent]
    works += [miss for record in sample for miss in near_misses(record, chance)]
    counts = {form: Counter() for form in FORMS}
    with MockServer() as mock:
        serve_crossref(mock, works)
        client = Client(mock.settings())
        for record in sample:
            results = [hit.record for hit in crossref.search(client, record)]  # No form changes what is asked.
            for form, reshape in FORMS.items():
                for found, doubt in judge(reshape(replace(record, doi="", dblp_key="", key="", pmid="")), results):
                    is_right = found.doi == record.doi
                    counts[form]["doubtful" if doubt else "sure", is_right] += 1
                    if not doubt and not is_right:
                        print(f"{form}: {record.doi} was taken for {found.doi}", file=sys.stderr)
    return counts, len(sample) - len(absent)


def main():
    files = read_files([InputFile(path.name, path.read_bytes()) for path in map(Path, sys.argv[1:])])
    records = (reading.record for file in files for reading in file.readings if reading.record)
    usable = {
        each.doi.lower(): each for each in records if each.doi and each.type in TYPES and each.year and each.authors
    }
    counts, findable = measure(list(usable.values()))
    print(f"{len(usable):,} records with a DOI. The mock has {findable} of the sample.\n")
    print("| The listed paper | Sure | Wrong | Precision | Recall | Recall with review | Doubtful and wrong |")
    print("| --- |" + " ---: |" * 6)
    for form, count in counts.items():
        right, wrong = count["sure", True], count["sure", False]
        shares = (right / ((right + wrong) or 1), right / findable, (right + count["doubtful", True]) / findable)
        print(
            f"| {form} | {right + wrong} | {wrong} |",
            *(f"{share:.1%} |" for share in shares),
            f"{count['doubtful', False]} |",
        )


if __name__ == "__main__":
    main()
