"""What a preview leads with: a few pieces of advice, the people who may be members, and the tables of values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from catalog.bibliography.record import Record

from .choices import KEYWORDS, NO_AUTHOR, NO_MEMBER, OTHERS_VOLUME, PLAIN_CONDITIONS, Meaning
from .plan import Outcome, Plan, PlanRow, SortedValue
from .rules import condition_met, field_values, relative_links
from .sorting_values import Guesser

MAX_PEOPLE, MAX_VALUES, MAX_OTHER_AUTHORS = 30, 200, 3
MIN_TAGGED = 10  # With fewer records, a field or a keyword is not worth the editor's attention.
MAX_SHARE_WITHOUT_MEMBER = 0.1

_UNDEFINED_STRING = "No @string defines"
_FILE_PATH = re.compile(r"\w\.[a-z]{2,4}$", re.IGNORECASE)
_TAG = re.compile(r"(?=.*[^\W\d_]{2})[\w/-]{2,30}(?: [\w-]+)?")
# Exporters fill these, so however their values repeat, they are not the group's own tags.
_EXPORTERS_FIELDS = set(
    """bibsource bibtype pubtype entry-type owner venue location hyphenation month primaryclass eprintclass source
    copyright license rights library-catalog database document_type type-as-written publication_stage""".split()
)


class Advice(NamedTuple):
    """Something that matters about an import, with the button that deals with it."""

    text: str
    label: str
    # The button's name: `add` a file, `leave_out` or `keep` by a condition, `sort` a field, `view` rows, or `go` to
    # the form field that `value` names.
    button: str
    value: str = ""


def guidance_for(plan: Plan) -> dict[str, Any]:
    """Return the parts of a preview that help the editor, as plain data."""
    rows = [row for row in plan.rows if row.record and row.paper and row.outcome != Outcome.SKIPPED]
    papers = [paper.record for paper in dict.fromkeys(row.paper for row in rows) if paper]
    advice = [*_missing_files(rows), *_strays(plan), *_paths(rows), *_tags(plan, rows), *_rows_to_see(plan)]
    return {
        "advice": [each._asdict() for each in advice],
        "people": _likely_members(plan, papers),
        "has_members": any(member.is_member for member in plan.members.all),
        "keywords": sum(bool(row.record and row.record.keywords) for row in rows),
        "tables": _tables(plan),
    }


def _entries(rows: Sequence[PlanRow], one: str, several: str) -> str:
    return f"1 entry {one}" if len(rows) == 1 else f"{len(rows):,} entries {several}"


def _missing_files(rows: Sequence[PlanRow]) -> Iterator[Advice]:
    parents = {row: row.record.crossref for row in rows if row.record and row.record.crossref}
    if parents:
        keys = Counter(parents.values())
        examples = ", ".join(key for key, _count in keys.most_common(3))
        volumes = f"{len(keys):,} proceedings that are" if len(keys) > 1 else "a volume that is"
        text = f"{_entries(list(parents), 'refers', 'refer')} to {volumes} not here, such as {examples}."
        missing = "Their years and venues are missing." if len(parents) > 1 else "Its year and venue are missing."
        yield Advice(f"{text} {missing}", "Add that file", "add")
    undefined = [row for row in rows if any(message.startswith(_UNDEFINED_STRING) for message in row.messages)]
    if len(undefined) >= MIN_TAGGED:
        text = f"{len(undefined):,} entries use abbreviations (@string) that are not defined here."
        yield Advice(text, "Add that file", "add")


def _strays(plan: Plan) -> Iterator[Advice]:
    """Yield advice on entries that are no publications of the group, or say that they are left out."""
    has_containers = {row.source for row in plan.rows if row.outcome == Outcome.CONTAINER}
    few = MAX_SHARE_WITHOUT_MEMBER * sum(row.outcome in (Outcome.NEW, Outcome.SKIPPED) for row in plan.rows)
    for condition, one, several in (
        (NO_AUTHOR, "has no author and looks like a web link", "have no author and look like web links"),
        (OTHERS_VOLUME, "is a volume that no member edited", "are volumes that no member edited"),
        (NO_MEMBER, "has no member among its authors", "have no member among their authors"),
    ):
        meeting = [
            row
            for row in plan.rows
            if row.record and row.outcome in (Outcome.NEW, Outcome.SKIPPED)
            if condition != OTHERS_VOLUME or row.source in has_containers
            if condition_met([condition], row.record, plan.members)
        ]
        new = [row for row in meeting if row.outcome == Outcome.NEW and not row.is_asked_for]
        if condition == NO_MEMBER and not 0 < sum(bool(row.record and row.record.authors) for row in new) <= few:
            new = []  # Either the other advice covers them, or the members have not all been chosen yet.
        if new:
            label = "Leave it out" if len(new) == 1 else "Leave them out"
            yield Advice(f"{_entries(new, one, several)}.", label, "leave_out", condition)
        elif any(condition in row.source.rules.leave_out for row in meeting):
            yield Advice(f"{PLAIN_CONDITIONS[condition].capitalize()} are left out.", "Take back", "keep", condition)


def _paths(rows: Sequence[PlanRow]) -> Iterator[Advice]:
    """Yield advice on links that lead nowhere until the editor gives the old site's address."""
    paths = {
        row: [path for path in relative_links(row.record).values() if _FILE_PATH.search(path)]
        for row in rows
        if row.record and not row.source.rules.base_url
    }
    if linking := [row for row in paths if paths[row]]:
        text = f"{_entries(linking, 'links', 'link')} to a file by a path, such as {paths[linking[0]][0]}."
        yield Advice(f"{text} Without the old site's address, visitors get no link.", "Give it", "go", "base_url")


def _tags(plan: Plan, rows: Sequence[PlanRow]) -> Iterator[Advice]:
    """Yield advice on the fields that hold the group's own tags, and that no rule uses yet."""
    records = [row.record for row in rows if row.record]
    used = {name for source in plan.sources for name in source.rules.mappings}
    fields = Counter(name for record in records for name in record.extras if name not in used | _EXPORTERS_FIELDS)
    for name, count in fields.most_common(20):
        values = Counter(value for record in records if name in record.extras for value in field_values(record, name))
        tags = sum(uses for value, uses in values.items() if _TAG.fullmatch(value))
        if count >= MIN_TAGGED and 3 <= len(values) <= tags / 3 and tags > 0.9 * values.total():
            examples = ", ".join(value for value, _uses in values.most_common(4))
            text = f"The field “{name}” of {count:,} entries looks like your own tags: {examples} and so on."
            yield Advice(text, "Sort its values", "sort", name)
    if KEYWORDS not in used and (others := _keywords_but_no_topics(plan, records)):
        text = f"Some keywords do not look like topics, such as {', '.join(others[:4])}."
        yield Advice(text, "Sort the keywords", "sort", KEYWORDS)


def _keywords_but_no_topics(plan: Plan, records: Sequence[Record]) -> list[str]:
    """Return those of the commonest keywords, the ones that visitors would see first, that mean something else."""
    keywords = Counter(keyword for record in records for keyword in record.keywords)
    if keywords.total() < MIN_TAGGED:
        return []
    guesser = Guesser([], plan.people, plan.members)
    others = []
    for keyword, count in keywords.most_common(20):
        value = SortedValue(keyword, count, keyword, [record for record in records if keyword in record.keywords])
        guesser.guess(value, is_keyword=True)
        if value.meaning != Meaning.TOPIC and count > 1:
            others.append(keyword)
    return others


def _rows_to_see(plan: Plan) -> Iterator[Advice]:
    failed = [row for row in plan.rows if row.outcome == Outcome.FAILED]
    if 0 < len(failed) < len(plan.rows):
        yield Advice(
            f"{_entries(failed, 'cannot be read', 'cannot be read')}. The rest can go in.",
            "Show",
            "view",
            "show=failed",
        )
    if doubtful := [row for row in plan.rows if row.candidate and row.action is None]:
        text = f"{_entries(doubtful, 'may be a duplicate', 'may be duplicates')}."
        yield Advice(f"{text} What you do not settle here waits on the review page.", "Show", "view", "show=doubtful")


def _likely_members(plan: Plan, papers: Sequence[Record]) -> list[dict[str, Any]]:
    by_value = {value.member for table in _merged_tables(plan).values() for value in table.values() if value.member}
    return [
        {"slug": person.slug, "name": str(person), "count": count}
        for person, count in plan.people.most_frequent(papers, MAX_PEOPLE).items()
        if count > 1 and not person.is_member and person not in by_value
    ]


def _merged_tables(plan: Plan) -> dict[str, dict[str, SortedValue]]:
    """Return one table for each sorted field. Where files share a value, the one that uses it most speaks for all."""
    tables: dict[str, dict[str, SortedValue]] = {}
    for source in plan.sources:
        for name, table in source.sorted_values.items():
            merged = tables.setdefault(name, {})
            merged |= {
                key: value for key, value in table.items() if key not in merged or value.count > merged[key].count
            }
    return tables


def _tables(plan: Plan) -> list[dict[str, Any]]:
    tables = []
    for name, table in _merged_tables(plan).items():
        counts = Counter[str]()
        for source in plan.sources:
            counts.update({key: value.count for key, value in source.sorted_values.get(name, {}).items()})
        # What is guessed to be more than a topic must be seen, however rare it is.
        shown = sorted(table, key=lambda key: (table[key].meaning == Meaning.TOPIC, -counts[key]))[:MAX_VALUES]
        rows = [_value_row(plan, key, table[key], counts[key]) for key in sorted(shown, key=lambda key: -counts[key])]
        if rows:
            tables.append({"field": name, "rows": rows, "more": len(table) - len(rows)})
    return tables


def _value_row(plan: Plan, key: str, value: SortedValue, count: int) -> dict[str, Any]:
    authors = plan.people.most_frequent(value.tagged, MAX_OTHER_AUTHORS)
    people = dict.fromkeys([value.member, *authors] if value.member else authors)
    return {
        "key": key,
        "label": value.label,
        "count": count,
        "meaning": value.as_rule,
        "is_guess": value.is_guess,
        "category": value.category_name,
        "people": [[person.slug, str(person)] for person in people],
    }
