"""Finding the people who dominate a list, such as its owner, and the spellings that can only be theirs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from catalog.bibliography.name_variants import VARIATIONS, has_common_family, omits_middle_name
from catalog.bibliography.names import Name

from .author_index import AuthorIndex, Person, Spelling, have_other_identifiers

# A dominant person is on at least so many papers, and on this share of the import's or of the catalogue's.
MIN_PAPERS, MIN_SHARE = 3, 0.2
MAX_SPELLINGS = 30  # More names than this with one family name and initial are many people's.
RARE_SHARE = 0.1  # A slip or nickname that is this rare beside the usual spelling is taken for no other person.


class Dominant(NamedTuple):
    """A dominant person's spellings, with the best of them, and the author whom they are unless that is a new one."""

    spellings: list[Spelling]
    name: Name
    person: Person | None


def dominant_people(uses: Counter[Spelling], papers: int, authors: AuthorIndex) -> Iterator[Dominant]:
    """Yield the dominant people among the spellings in the bylines of so many papers. `uses` counts each spelling."""
    least_in_list, least_in_catalogue = (max(MIN_PAPERS, MIN_SHARE * total) for total in (papers, authors.paper_count))
    printed: dict[tuple[str, str], list[Spelling]] = defaultdict(list)
    known: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for spelling in uses:
        if spelling.first_given:
            printed[_block((spelling.transcription or spelling).name)].append(spelling)
    for author in authors.by_id.values():
        known[_block(author.name.transcribed)].append(author)
    for block, spellings in printed.items():
        people = known.get(block, [])
        at_most = sum(uses[spelling] for spelling in spellings) + sum(len(person.papers) for person in people)
        if at_most < min(least_in_list, least_in_catalogue) or len(spellings) + len(people) > MAX_SPELLINGS:
            continue
        if (dominant := _likeliest(Counter({one: uses[one] for one in spellings}), people, authors)) is None:
            continue
        own, person = dominant.spellings, dominant.person
        in_list = sum(uses[spelling] for spelling in own)
        # That a list is full of "N. Kestrelby" does not make them the Nils Kestrelby whom the catalogue has once.
        is_named = person is None or any(spelling.name.key == person.name.key for spelling in own)
        in_catalogue = in_list + (len(person.papers) if person else 0)
        if (is_named and in_list >= least_in_list) or in_catalogue >= least_in_catalogue:
            yield dominant


def _block(name: Name) -> tuple[str, str]:
    return name.family_key, name.given_words[0][0] if name.given_words else ""


def _likeliest(uses: Counter[Spelling], people: list[Person], authors: AuthorIndex) -> Dominant | None:
    """Return the commonest person among names with one family name and initial, unless someone else could be meant."""
    counts = Counter({spelling.name: count for spelling, count in uses.items()})
    for author in people:
        counts[author.name] += len(author.papers)
    # Last comes the name itself, in which an accent sorts after the plain letter.
    usual = max(counts, key=lambda name: (not name.is_abbreviated, counts[name], name.transcribed.fullness, str(name)))
    if has_common_family(usual) and counts[usual] < 2:
        return None
    slips = {name for name in counts if counts[name] <= RARE_SHARE * counts[usual] and _is_slip(name, usual)}
    names = _uncontradicted(usual, set(counts) - slips)
    own = [spelling for spelling in uses if spelling.name in names]
    meant = _meant(own, authors) | {author for author in people if author.name in names}
    meant -= {author for author in people if author.name in slips and not author.is_curated}
    person = max(meant, key=lambda one: (not one.name.is_abbreviated, len(one.papers), -one.id), default=None)
    if not own or (person and any(_is_rival(other, person, names) for other in meant - {person})):
        return None
    return Dominant(own, usual, person)


def _fit(one: Name, other: Name) -> bool:
    if have_other_identifiers(one, other):
        return False
    # "Wei Ming Wang" has one given name in two words.
    is_shortened = omits_middle_name(one, other) and not has_common_family(one)
    return is_shortened or one.could_be(other) or one.transcribed.could_be(other.transcribed)


def _is_slip(name: Name, usual: Name) -> bool:
    is_variant = any(variation.fits(name, usual) for variation in VARIATIONS)
    return is_variant and not _fit(name, usual) and not have_other_identifiers(name, usual)


def _uncontradicted(usual: Name, names: set[Name]) -> set[Name]:
    """Return the names that fit the usual one and no other person's, or none if the usual one may be two people's."""
    fitting = {name for name in names if _fit(name, usual)}
    if not all(_fit(one, other) for one, other in combinations(fitting, 2)):
        return set()
    return {name for name in fitting if not any(_fit(name, other) for other in names - fitting)}


def _meant(spellings: list[Spelling], authors: AuthorIndex) -> set[Person]:
    """Return everyone whom the spellings could mean, also by an identifier or by a name that they had earlier."""
    identified = (authors.identified(spelling.name) for spelling in spellings if spelling.has_identifier)
    named = (person for spelling in spellings for person in (*spelling.namesakes(), *spelling.compatible()))
    return {*filter(None, identified), *named}


def _is_rival(other: Person, person: Person, names: set[Name]) -> bool:
    """Tell whether an author is someone else, and not just a spelling that an earlier import left apart."""
    return other.is_curated or other.name not in names or other.name.key == person.name.key
