"""How often a half-remembered title finds its paper: `python -m benchmarks.remembering FILE...`

The files are imported into an empty catalogue. Of a seeded sample of its titles, one word is changed, dropped or
inflected. A title is found if the list page shows it among its first three papers, the closest ones included.
"""

import random
import re
import sys
from pathlib import Path
from urllib.parse import urlencode

from .scratch import scratch_catalogue

TITLES, MIN_WORDS, FIRST = 300, 5, 3
_ENDINGS = {"ies": "y", "y": "ies", "ing": "ed", "ed": "ing", "ation": "ing", "ion": "ing", "s": "", "": "s"}


def inflected(word):
    ending = next(ending for ending in _ENDINGS if word.endswith(ending))
    return word.removesuffix(ending) + _ENDINGS[ending]


def long_words(title):
    return list(re.finditer(r"\b[A-Za-z]{4,}\b", title))


def first_titles(text):
    from django.http import QueryDict

    from catalog.browsing.list_page.listing import Listing

    listing = Listing(QueryDict(urlencode({"q": text})), "/")
    return [item.record.title.as_plain().lower() for item in [*listing.items, *listing.closest][:FIRST]]


def measure(titles):
    """For each kind of slip: the share of the sample that is found."""
    chance = random.Random(1)
    usable = [title for title in titles if len(title.split()) >= MIN_WORDS and long_words(title)]
    sample = chance.sample(usable, min(TITLES, len(usable)))
    slips = {
        "changed": lambda word: chance.choice(long_words(chance.choice(usable)))[0],
        "dropped": lambda word: "",
        "inflected": inflected,
    }
    for name, slip in slips.items():
        found = 0
        for title in sample:
            word = chance.choice(long_words(title))
            found += title.lower() in first_titles(title[: word.start()] + slip(word[0]) + title[word.end() :])
        yield name, len(sample), found / len(sample)


def main():
    with scratch_catalogue():
        from catalog.formats.reading import InputFile
        from catalog.importing.running import import_files
        from catalog.models import Paper

        import_files([InputFile(path.name, path.read_bytes()) for path in map(Path, sys.argv[1:])])
        titles = Paper.objects.listed().order_by("title_text").values_list("title_text", flat=True)
        print(f"| One word | Titles | Among the first {FIRST} |\n| --- | ---: | ---: |")
        for name, count, share in measure(titles):
            print(f"| {name} | {count} | {share:.1%} |")


if __name__ == "__main__":
    main()
