"""Sorting the values of a group's own tags, such as `pubs = {amarsland, fog, mscthesis}`, into what each stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz

from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.record import Record
from catalog.models import Author

from .choices import KEYWORDS, Choices, Meaning, Rules, Target
from .members import Members, People, all_tags, full_tags, squashed
from .plan import PlannedSource, SortedValue
from .rules import field_values
from .tag_names import category_ids, category_key, project_ids

SLIP_SCORE = 88  # One pair of swapped letters in a tag of nine scores 89.

# The words by which groups tag a kind of work, and the category that each becomes.
_CATEGORIES = {
    "journal": "Journal article", "conference": "Conference paper", "workshop": "Workshop paper", "poster": "Poster",
    "demo": "Demonstration", "talk": "Talk", "invitedtalk": "Invited talk", "keynote": "Keynote",
    "tutorial": "Tutorial", "magazine": "Magazine article", "newsletter": "Newsletter", "standard": "Standard",
    "software": "Software", "preprint": "Preprint", "report": "Report", "techreport": "Report",
    "deliverable": "Deliverable", "bookchapter": "Book chapter", "thesis": "Thesis", "habilitation": "Habilitation",
    "phdthesis": "PhD thesis", "dissertation": "PhD thesis", "mscthesis": "Master's thesis",
    "masterthesis": "Master's thesis", "mastersthesis": "Master's thesis", "bscthesis": "Bachelor's thesis",
    "bachelorthesis": "Bachelor's thesis", "bachelorsthesis": "Bachelor's thesis", "mscproject": "Master's project",
    "bscproject": "Bachelor's project",
}  # fmt: skip
# Marks that people put on entries for themselves: whose it is, whether it was read, or which bibliography has it.
_PRIVATE_MARK = re.compile(
    r"(?i)(my)?(own|mine)|no-?pub|private|(to-?|un)?read|to-?do|article|[!_*@~].*|.*(bibs?|biblio(graphy)?)|\S+-(phd|msc|bsc)"
)


def sort_values(
    source: PlannedSource, records: Sequence[Record], choices: Choices, people: People, members: Members
) -> None:
    """Fill `source.sorted_values` for the fields that its rules sort by value, and enrol the members among them.

    A value that the rules do not know gets a guess, but only where an editor will see it in a preview.
    """
    names = [name for name, target in source.rules.mappings.items() if target == Target.BY_VALUE]
    if not names:
        return
    guesser = Guesser(records, people, members)
    remembered = Rules.from_json(source.source.rules).values
    for name in sorted(names, key=lambda name: name == KEYWORDS):  # A keyword may repeat another field's project.
        table = source.sorted_values[name] = {}
        for key, (label, tagged) in _records_by_value(records, name).items():
            chosen = source.rules.values.get(name, {}).get(key)
            if chosen is None and choices.has_no_preview:
                continue
            value = SortedValue(label, len(tagged), _CATEGORIES.get(squashed(label), label), tagged=tagged)
            if chosen is None:
                guesser.guess(value, is_keyword=name == KEYWORDS)
            else:
                _read_choice(value, chosen, people)
            # Someone whom an editor has taken off the members since is not made one again.
            if value.member and not value.member.is_member and chosen == remembered.get(name, {}).get(key, ""):
                value.meaning, value.member = Meaning.NOTHING, None
            if value.member:
                members.enrol(value.member)
            if value.meaning == Meaning.PROJECT:
                guesser.projects.add(key)
                value.label = _as_in_titles(label, tagged)
            table[key] = value


def _records_by_value(records: Sequence[Record], name: str) -> dict[str, tuple[str, list[Record]]]:
    """Return the first spelling of each of a field's values and the records that have it, by keyword key."""
    found: dict[str, tuple[str, list[Record]]] = {}
    for record in records:
        for key, text in {keyword_key(text): text for text in field_values(record, name)}.items():
            _label, tagged = found.setdefault(key, (text, []))
            tagged.append(record)
    return found


def _read_choice(value: SortedValue, chosen: str, people: People) -> None:
    meaning, _, slug = chosen.partition(":")
    value.member = people.with_slug(slug) if slug else None
    value.meaning = Meaning.NOTHING if meaning == Meaning.MEMBER and not value.member else Meaning(meaning)


def _as_in_titles(label: str, records: Sequence[Record]) -> str:
    """Return a project's name with the capitals that its papers' titles give it, such as OMDoc for `omdoc`."""
    word = re.compile(rf"\b{re.escape(label)}\b", re.IGNORECASE)
    spellings = Counter(found for record in records for found in word.findall(record.title.as_plain()))
    return next((found for found, _count in spellings.most_common() if label.islower() and not found.islower()), label)


class Guesser:
    """The maker of a first guess at what each value stands for."""

    def __init__(self, records: Sequence[Record], people: People, members: Members) -> None:
        self._people, self._members = people, members
        self.projects, self._categories = set(project_ids()), category_ids()
        self._by_tag = defaultdict(list)
        for name in {name.key: name for record in records for name in record.creators}.values():
            for tag in () if name.is_abbreviated else full_tags(name):
                self._by_tag[tag].append(name)

    def guess(self, value: SortedValue, *, is_keyword: bool) -> None:
        key, value.is_guess = keyword_key(value.label), True
        if key in self.projects:
            value.meaning = Meaning.PROJECT
        elif squashed(value.label) in _CATEGORIES or category_key(value.label) in self._categories:
            value.meaning = Meaning.CATEGORY
        elif person := self._person(value, is_keyword=is_keyword):
            value.meaning, value.member = Meaning.MEMBER, person
        elif _PRIVATE_MARK.fullmatch(value.label):
            value.meaning = Meaning.NOTHING
        elif is_keyword:
            value.meaning = Meaning.TOPIC
        else:  # A project with a single paper is more likely a slip.
            value.meaning = Meaning.PROJECT if value.count > 1 else Meaning.NOTHING

    def _person(self, value: SortedValue, *, is_keyword: bool) -> Author | None:
        """Return the person whom a value names: an author of its records, a member, or another author of the file."""
        tag = squashed(value.label)
        authors = Counter(name for record in value.tagged for name in record.creators if not name.is_organisation)
        for name, count in authors.most_common(20):
            tags = full_tags(name)
            is_slip = len(tag) > 7 and any(fuzz.ratio(tag, other) >= SLIP_SCORE for other in tags)
            # A bare "bloom" or "sally" may be a subject or a program, unless that person wrote most of the papers.
            if tag in tags or is_slip or (tag in all_tags(name) and 2 * count > value.count):
                return self._people.named(self._people.usual_name(name, tag))
        if is_keyword:  # It may well be the person that a paper is about.
            return None
        others = self._by_tag.get(tag, [])
        return self._members.tagged(tag) or (self._people.named(others[0]) if len(others) == 1 else None)
