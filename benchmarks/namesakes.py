"""Whether many papers of one title, or many people of one name, slow Pubshelf down: `python -m benchmarks.namesakes`"""

import random
import statistics
import string
import tempfile
from contextlib import contextmanager

from tests.processes import Installation, log_in

from .bench import Bench, FailedError, milliseconds

PAPERS = 2_000
NAMESAKES = (200, 2_000)
ROUNDS = 3


def word(seed):
    return "".join(random.Random(seed).choices(string.ascii_lowercase, k=8)).title()


def article(number, title, authors):
    """Each has a place of its own: four issues a year, in one of 20 journals."""
    issue, journal = divmod(number, 20)
    return (
        f"@article{{a{number}, title = {{{title}}}, author = {{{authors}}}, journal = {{{word(f'j{journal}')} Review}},"
        f" year = {2000 + issue // 4}, volume = {1 + issue // 4}, number = {1 + issue % 4}, pages = {{1--2}}}}\n"
    )


@contextmanager
def imported(entries):
    """Yields a new catalogue of these entries, and the seconds that their import took."""
    with tempfile.TemporaryDirectory(prefix="pubshelf-benchmark-") as home:
        shelf = Installation.with_catalogue(home)
        path = shelf.home / "papers.bib"
        path.write_text("".join(entries))
        bench = Bench(shelf, [path])
        seconds = bench.pubshelf("import", path).seconds
        if (papers := bench.count_papers()) != len(entries):
            raise FailedError(f"{len(entries)} entries made {papers} papers")
        yield shelf, seconds


def import_seconds(title_of, author_of):
    times = []
    for _ in range(ROUNDS):
        with imported([article(number, title_of(number), author_of(number)) for number in range(PAPERS)]) as (_, time):
            times.append(time)
    return statistics.median(times)


def review_milliseconds(namesakes):
    """Every tenth Wang has only initials. Each has a co-author of their own, and all have one in common."""

    def byline(number):
        name = word(number)
        given = f"W. {'. '.join(name[:3].upper())}." if number % 10 == 0 else f"W{name.lower()}"
        return f"Wang, {given} and {word(f'c{number}')}, Ann and Marsland, Ilka"

    entries = [article(number, word(f"t{number}"), byline(number)) for number in range(namesakes)]
    with imported(entries) as (shelf, _), shelf.serving() as server:
        log_in(server.client, server.first_administrator_link)
        return statistics.median(milliseconds(server.client, "/admin/review/") for _ in range(ROUNDS))


def main():
    def own_author(number):
        return f"{word(number)}, Ann"

    imports = {
        "each with its own title and author": (lambda number: f"{word(f't{number}')} {word(f'u{number}')}", own_author),
        "all titled “Editorial”": (lambda number: "Editorial", own_author),
        "all titled “Editorial”, by one author": (lambda number: "Editorial", lambda number: "Marsland, Ilka"),
    }
    print("| | Time |\n| --- | ---: |")
    for name, (title_of, author_of) in imports.items():
        print(f"| Importing {PAPERS:,} papers, {name} | {import_seconds(title_of, author_of):.2f} s |")
    for count in NAMESAKES:
        print(f"| The review page with {count:,} authors named W… Wang | {review_milliseconds(count):.0f} ms |")


if __name__ == "__main__":
    main()
