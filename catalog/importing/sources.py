"""Finding the Source of each file: the one with its name, or an earlier one of which it is a renamed copy."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

from catalog.models import Received, Source, Subscription

from .choices import Choices, Rules
from .members import Members
from .plan import Batch, PlannedSource, PlanRow, Resemblance
from .rules import condition_met, describe_rules

PLAIN_COPY_SHARE = 0.6  # Of the longer of two files.


def plan_sources(batches: Iterable[Batch], *changes: dict[str, Any]) -> dict[tuple[str, str], PlannedSource]:
    """Return the import's sources by kind and name."""
    sources: dict[tuple[str, str], PlannedSource] = {}
    for batch in batches:
        kind, name = batch.source_key
        if (kind, name) not in sources and batch.is_source:
            identity = {"kind": kind, "name": name[-500:]}
            source = Source.objects.filter(**identity).first() or Source(**identity)
            rules = reduce(Rules.changed, changes, Rules.from_json(source.rules))
            planned = PlannedSource(source, source.pk or -1 - len(sources), rules, batch.is_whole, source.pk)
            sources[kind, name] = planned
    return sources


def credited_member(planned: PlannedSource, members: Members) -> int | None:
    """Return the id of the member whom the rules name, or of a followed source's owner, whom ORCID often omits."""
    if planned.source.kind == Source.Kind.FOLLOWED and not planned.rules.member:
        subscription = Subscription.objects.only("kind", "address").filter(name=planned.source.name).first()
        member = subscription.owner() if subscription else None
    else:
        member = members.with_slug(planned.rules.member)
    return member.pk if member and member.is_member else None


def recognise_renamed(
    planned: PlannedSource, rows: Sequence[PlanRow], seen: dict[str, list[Received]], choices: Choices, members: Members
) -> str:
    """Tell `planned` which earlier file it is a renamed copy of, if any, and return a note for the editor or "".

    The file stays a source of its own, so that an old copy under the old name cannot take turns with it.
    """
    name = planned.source.name
    answer = choices.is_copy.get(name)
    alike = _resemblances(planned, rows, seen, members)
    planned.earlier_copies = {match.source.pk for match in alike if match.is_plain and answer is not False}
    if planned.source.pk or not alike:
        return ""
    closest = planned.resembles = max(alike, key=lambda match: (match.is_plain, match.shared, match.source.pk))
    earlier, inherited = closest.source, Rules.from_json(closest.source.rules)
    if answer or (answer is None and closest.is_plain):
        planned.earlier_id = earlier.pk
        planned.earlier_copies.add(earlier.pk)
        if earlier.rules and (answer or choices.has_no_preview):
            planned.rules = inherited.changed(choices.rules | {"owner": planned.rules.owner})
            in_words = describe_rules(inherited, members)
            return f"{name} is taken for a later copy of {earlier.name}, with its rules: {in_words}."
        return "" if earlier.rules else f"{name} was recognised as a later copy of {earlier.name}."
    if earlier.rules and choices.has_no_preview:
        return (
            f"{name} is not plainly a copy of {earlier.name}, so it does not get its rules. A preview can give it them."
        )
    return ""


def _resemblances(
    planned: PlannedSource, rows: Sequence[PlanRow], seen: dict[str, list[Received]], members: Members
) -> list[Resemblance]:
    """Return the earlier files in which half the records of the shorter of the two are the same."""
    if planned.source.kind != Source.Kind.UPLOAD or not planned.is_whole:
        return []
    shared = Counter(id_ for digest in planned.fingerprints for id_ in {row.source_id for row in seen.get(digest, ())})
    older = [id_ for id_ in shared if planned.source.pk is None or id_ < planned.source.pk]
    found = []
    for source in Source.objects.filter(pk__in=older, kind=Source.Kind.UPLOAD):
        old_keys = dict(source.received.values_list("fingerprint", "key"))
        if 2 * shared[source.pk] < min(len(old_keys), len(planned.fingerprints)):
            continue
        # What the earlier file's rules left out was never received, and so says nothing against a copy.
        rules = Rules.from_json(source.rules)
        new_keys = {
            row.fingerprint: row.reading.key
            for row in rows
            if row.record and not row.reading.is_container and not condition_met(rules.leave_out, row.record, members)
        }
        keys = set(old_keys.values()) - {""}
        same = sum(fingerprint in old_keys or key in keys for fingerprint, key in new_keys.items())
        longer = max(len(old_keys), len(new_keys) - len(rules.left_out))
        found.append(Resemblance(source, shared[source.pk], same >= PLAIN_COPY_SHARE * longer))
    return found
