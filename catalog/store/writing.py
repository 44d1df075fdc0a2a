"""The one way to change the catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction
from django.db.models import F, Model
from django.utils import timezone

from catalog.models import Catalogue, Change, ChangeSet, Paper, User

from . import datestamps, derived
from .bulk import chunks, large_cache, where_in
from .pdfs import read_new_attachments
from .snapshots import State, snapshot


class Writer:
    """The recorder of a change set. Call `watch` before changing an object, and `created` after making one."""

    def __init__(self, change_set: ChangeSet) -> None:
        self.change_set = change_set
        self.side_effect = ""  # An effect that an editor would not expect. It is set at the end, as in the summary.
        self._before: dict[type[Model], dict[int, State | None]] = defaultdict(dict)
        self._created: dict[type[Model], set[int]] = defaultdict(set)

    def watch(self, model: type[Model], ids: Iterable[int]) -> None:
        """Take a snapshot of objects that are about to change, unless they are already watched or were just created."""
        fresh = set(ids) - self._before[model].keys() - self._created[model]
        self._before[model] |= dict.fromkeys(fresh) | snapshot(model, fresh)

    def created(self, model: type[Model], ids: Iterable[int]) -> None:
        self._created[model].update(ids)

    def save(self, obj: Model) -> None:
        """Save one instance, and record it as changed or created."""
        is_new = obj.pk is None or not type(obj)._base_manager.filter(pk=obj.pk).exists()
        if not is_new:
            self.watch(type(obj), [obj.pk])
        obj.save()
        if is_new:
            self.created(type(obj), [obj.pk])

    def delete(self, model: type[Model], ids: Iterable[int]) -> None:
        ids = set(ids)
        self.watch(model, ids)
        if model is Paper:
            for pointer in ("published_version", "possible_duplicate"):
                self.watch(Paper, where_in(Paper.objects.values_list("id", flat=True), pointer, ids))
        for chunk in chunks(ids):
            model._base_manager.filter(pk__in=chunk).only("id").delete()

    def _finish(self) -> None:
        before_papers = [state for state in self._before[Paper].values() if state]
        self.drop_unused(derived.related_objects(before_papers))
        changes = list(self._changes())
        Change.objects.bulk_create(changes, batch_size=500)
        self.change_set.created = {_name(model): sorted(ids) for model, ids in self._created.items() if ids}
        if preprints := derived.uncovered_preprints(changes):
            count = len(preprints)
            which = f"preprint “{preprints[0]}” is" if count == 1 else f"{count:,} preprints behind them are"
            self.side_effect = f"The {which} listed again"
            self.change_set.summary += f". {self.side_effect}"
        self.change_set.save()
        derived.refresh(changes, self._created, before_papers)
        read_new_attachments()
        datestamps.stamp_withdrawn({id_: state for id_, state in self._before[Paper].items() if state})

    def drop_unused(self, objects: derived.IdsByModel) -> None:
        """Delete those of these authors, venues and topics that no editor has curated and nothing uses any more."""
        for model, ids in objects.items():
            while unused := derived.unused(model, ids):
                ids = derived.parents_of(model, unused)
                self.delete(model, unused)

    def _changes(self) -> Iterator[Change]:
        for model, states in self._before.items():
            now = snapshot(model, states)
            for id_, before in states.items():
                after = now.get(id_)
                if before is None and after:  # Undo has brought it back.
                    self._created[model].add(id_)
                elif before and before != after:
                    fields = [name for name in before if after is None or before[name] != after[name]]
                    yield Change(
                        change_set=self.change_set,
                        model=_name(model),
                        object_id=id_,
                        before={name: before[name] for name in fields},
                        after=after and {name: after[name] for name in fields},
                    )


def _name(model: type[Model]) -> str:
    return model.__name__.lower()


_shared_writer: ContextVar[Writer | None] = ContextVar("shared_writer", default=None)


@contextmanager
def as_one_change(kind: ChangeSet.Kind, user: User | None = None) -> Iterator[Writer]:
    """Gather every `writing()` in the block into one change set, which has the summary that was given last."""
    with writing(kind, "", user) as writer:
        token = _shared_writer.set(writer)
        try:
            yield writer
        finally:
            _shared_writer.reset(token)


@contextmanager
def writing(kind: ChangeSet.Kind, summary: str, user: User | None = None) -> Iterator[Writer]:
    """Run the block as one transaction that records a change set and refreshes the counts, index and revision."""
    if shared := _shared_writer.get():
        shared.change_set.summary = summary
        with transaction.atomic():
            yield shared
        return
    with large_cache(), transaction.atomic():
        # The lock on this row makes PostgreSQL's writers take turns, as SQLite's always do.
        Catalogue.objects.select_for_update().get_or_create(pk=1)
        writer = Writer(ChangeSet.objects.create(kind=kind, summary=summary, user=user, user_name=str(user or "")))
        yield writer
        writer._finish()
        raise_revision()


def raise_revision() -> None:
    """Change `Catalogue.state`. Outside `writing()`, this is for public values that the history does not record."""
    Catalogue.objects.update(revision=F("revision") + 1, changed_at=timezone.now())
