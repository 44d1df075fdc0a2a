"""Which source a file is: the one of its name, or an earlier one that its records show it to be."""

from collections import Counter
from collections.abc import Iterable, Sequence

from catalog.models import Received, Source, Subscription

from .choices import Choices, Rules
from .plan import Batch, PlannedSource, PlanRow, Resemblance
from .rules import Members, condition_met, described

PLAIN_COPY_SHARE = 0.6  # Of the longer of two files.


def plan_sources(batches: Iterable[Batch], choices: Choices) -> dict[tuple[str, str], PlannedSource]:
    """Return the import's sources by kind and name."""
    sources: dict[tuple[str, str], PlannedSource] = {}
    for batch in batches:
        if (batch.source_kind, batch.name) not in sources:
            identity = {"kind": batch.source_kind, "name": batch.name[-500:]}
            source = Source.objects.filter(**identity).first() or Source(**identity)
            rules = Rules.from_json(source.rules).changed(choices.rules)
            planned = PlannedSource(source, source.pk or -1 - len(sources), rules, batch.is_whole, source.pk)
            sources[batch.source_kind, batch.name] = planned
    return sources


def credited_member(planned: PlannedSource, members: Members) -> int | None:
    """Return the member whom the rules name. A followed source is its owner's: many ORCID works name no author."""
    if planned.source.kind == Source.Kind.FOLLOWED and not planned.rules.member:
        subscription = Subscription.objects.only("kind", "address").filter(name=planned.source.name).first()
        member = subscription.owner() if subscription else None
    else:
        member = members.with_slug(planned.rules.member)
    return member.pk if member and member.is_member else None


def recognise_renamed(
    planned: PlannedSource, rows: Sequence[PlanRow], seen: dict[str, list[Received]], choices: Choices, members: Members
) -> str:
    """Compare a file with those of other names, and return a note for the editor.

    The file stays a source of its own, so that an old copy under the old name cannot take turns with it.
    """
    name = planned.source.name
    answer = choices.is_copy.get(name)
    alike = _resemblances(planned, rows, seen, members)
    planned.earlier_copies = {one.source.pk for one in alike if one.is_plain and answer is not False}
    if planned.source.pk or not alike:
        return ""
    closest = planned.resembles = max(alike, key=lambda one: (one.is_plain, one.shared, one.source.pk))
    earlier, its_rules = closest.source, Rules.from_json(closest.source.rules)
    if answer or (answer is None and closest.is_plain):
        planned.earlier_id = earlier.pk
        planned.earlier_copies.add(earlier.pk)
        if earlier.rules and (answer or choices.has_no_preview):
            planned.rules = its_rules.changed(choices.rules)
            return (
                f"{name} is taken for a later copy of {earlier.name}, with its rules: {described(its_rules, members)}."
            )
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
    shared = Counter(id_ for print_ in planned.fingerprints for id_ in {row.source_id for row in seen.get(print_, ())})
    older = [id_ for id_ in shared if planned.source.pk is None or id_ < planned.source.pk]
    found = []
    for source in Source.objects.filter(pk__in=older, kind=Source.Kind.UPLOAD):
        theirs = dict(source.received.values_list("fingerprint", "key"))
        if 2 * shared[source.pk] < min(len(theirs), len(planned.fingerprints)):
            continue
        # What the earlier file's rules left out was never received, and so says nothing against a copy.
        rules = Rules.from_json(source.rules)
        ours = {
            row.fingerprint: row.reading.key
            for row in rows
            if row.record and not row.reading.is_container and not condition_met(rules.leave_out, row.record, members)
        }
        keys = set(theirs.values()) - {""}
        same = sum(print_ in theirs or key in keys for print_, key in ours.items())
        longer = max(len(theirs), len(ours) - len(rules.left_out))
        found.append(Resemblance(source, shared[source.pk], same >= PLAIN_COPY_SHARE * longer))
    return found
