"""Which source a file is: the one of its name, or an earlier one that its records show it to be."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Count

from catalog.models import Received, Source

from .choices import Choices, Rules
from .plan import Batch, PlannedSource


def plan_sources(batches: Iterable[Batch], choices: Choices) -> dict[tuple[str, str], PlannedSource]:
    """By kind and name."""
    sources: dict[tuple[str, str], PlannedSource] = {}
    for batch in batches:
        if (batch.source_kind, batch.name) not in sources:
            identity = {"kind": batch.source_kind, "name": batch.name[-500:]}
            source = Source.objects.filter(**identity).first() or Source(**identity)
            rules = _rules(source, choices)
            planned = PlannedSource(source, source.pk or -1 - len(sources), rules, batch.is_whole, source.pk)
            sources[batch.source_kind, batch.name] = planned
    return sources


def _rules(source: Source, choices: Choices) -> Rules:
    remembered = Rules.from_json(source.rules)
    if choices.rules is None:
        return remembered
    return Rules.from_json(choices.rules.to_json() | {"left_out": remembered.left_out})


def recognise_renamed(planned: PlannedSource, seen: dict[str, list[Received]], choices: Choices) -> str:
    """Half the records of the smaller of the two must be the same. Gives a note for the editor.

    The file stays a source of its own, so that an old copy under the old name cannot take turns with it.
    """
    if planned.source.pk or planned.source.kind != Source.Kind.UPLOAD or not planned.is_whole:
        return ""
    shared = Counter(id_ for print_ in planned.fingerprints for id_ in {row.source_id for row in seen.get(print_, ())})
    uploads = Source.objects.filter(pk__in=list(shared), kind=Source.Kind.UPLOAD).annotate(size=Count("received"))
    likely = [one for one in uploads if 2 * shared[one.pk] >= min(one.size, len(planned.fingerprints))]
    earlier = max(likely, key=lambda one: (shared[one.pk], one.pk), default=None)
    if earlier is None:
        return ""
    planned.earlier_id, planned.rules = earlier.pk, _rules(earlier, choices)
    return f"{planned.source.name} was recognised as a later copy of {earlier.name}."
