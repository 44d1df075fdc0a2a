"""The owner of a Hugo site, whom its papers name only as `admin`. An editor says who, and the source remembers it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.names import Name
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.bibliography.titles import title_key
from catalog.bibliography.wording import counted

from .choices import EVERY_SOURCE, Choices
from .plan import PlannedSource, PlanRow


def parse_owner(text: str) -> Name:
    """Return the one person whom the text names, or raise BadValueError."""
    names = parse_byline(text, typed=True).names
    if len(names) != 1:
        raise BadValueError("Give the name of one person, such as “Marsland, Ilka”.")
    return names[0]


def settle_owners(rows: Iterable[PlanRow], choices: Choices) -> list[str]:
    """Set the owner in the rules of each source whose records need one, and return a note on each such source."""
    records: dict[PlannedSource, list[Record]] = defaultdict(list)
    for row in rows:
        if row.reading.record and row.reading.owner_position is not None:
            records[row.source].append(row.reading.record)
    notes = []
    for source, owned in records.items():
        name, rules = source.source.name, source.rules
        source.owned_papers = len(set(map(title_key, owned)))
        if (answer := choices.owners.get(name, choices.owners.get(EVERY_SOURCE))) is not None:
            rules.owner = answer
        elif rules.owner and not _is_same_site(source, owned):
            rules.owner = ""
        papers = counted(source.owned_papers, "paper")
        if rules.owner:
            notes.append(f"{name}: The author “admin” of {papers} is read as {parse_owner(rules.owner)}.")
        elif choices.has_no_preview:
            notes.append(
                f"{name}: The author “admin” of {papers} is the site's owner, and is left out. To say who that is, "
                'import it again with --owner "Family, Given".'
            )
    return notes


def with_owner(row: PlanRow, record: Record) -> Record:
    """Return the record with its source's owner among the authors, or else say on the row that the name is missing."""
    position = row.reading.owner_position
    if position is None:
        return record
    if not row.source.rules.owner:
        row.messages.append("Its author “admin” is left out, since nobody has said who that is.")
        return record
    names = record.authors.names
    names = (*names[:position], parse_owner(row.source.rules.owner), *names[position:])
    return replace(record, authors=replace(record.authors, names=names))


def _is_same_site(source: PlannedSource, owned: Sequence[Record]) -> bool:
    """Tell whether the remembered owner is that of these papers. Every Hugo site calls its folder `publication`."""
    owner = parse_owner(source.rules.owner)
    if any(name.key == owner.key for record in owned for name in record.authors):
        return False  # The remembered person is a co-author of this site's owner.
    earlier = map(record_from_json, source.source.received.values_list("record", flat=True))
    known = {title_key(record) for record in earlier if any(name.key == owner.key for name in record.authors)}
    titles = set(map(title_key, owned))
    return 2 * len(known & titles) >= min(len(known), len(titles)) > 0
