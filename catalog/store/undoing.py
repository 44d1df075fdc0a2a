"""Undoing a change set. Later edits by hand stay, and any other later change to the same object prevents the undo."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.apps import apps
from django.db import IntegrityError
from django.db.models import ForeignKey, Model, Q

from catalog.bibliography.record_json import record_from_json
from catalog.bibliography.titles import title_key
from catalog.bibliography.wording import counted
from catalog.models import (
    Author,
    Authorship,
    Category,
    Change,
    ChangeSet,
    ImportJob,
    Paper,
    Project,
    Source,
    Tombstone,
    Topic,
    User,
    Venue,
)

from .bulk import ColumnValues, chunks, columns, insert, where_in
from .snapshots import PARTS, State, row_key
from .volume_editors import replace_among_volume_editors
from .writing import Writer, writing

Kind = ChangeSet.Kind

# Many papers share these, so one that is still in use outlives the change set that made it.
_SHARED = (Author, Venue, Topic, Project, Category, Source)
# Columns that only make sense together, and what `Paper.origins` calls them.
_TOGETHER = {
    "title": {"title", "title_text", "title_key"},
    "date": {"year", "month", "day"},
    "authors": {"authorships", "author_order", "editor_order", "more_authors", "more_editors"},
    "container": {"container", "container_is_derived", "venue_id"},
    "name": {"family", "given", "particle", "suffix", "is_organisation", "name_key", "family_key", "sort_name"},
}
# Sets of rows, from which one change set's additions can be taken whatever came later.
_SETS = {"topics", "projects", "received", "aliases", "attachments", "credits"}
# In these sets a later change may alter a row, which the undo would then leave behind.
_REFUSALS_FOR_A_CHANGED_ROW = {
    "received": "“{}” has been imported again",
    "attachments": "a PDF of “{}” has changed since",
}


class CannotUndoError(Exception):
    """An undo that is refused. The message names what is in the way."""


def undo(change_set_id: int, user: User | None = None) -> ChangeSet:
    """Take a change set back. To take back an undo is to redo what it undid."""
    try:
        with writing(Kind.UNDO, "", user) as writer:
            undone = ChangeSet.objects.exclude(pk=writer.change_set.pk).filter(pk=change_set_id).first()
            if undone is None:
                raise CannotUndoError(f"There is no change #{change_set_id}.")
            undoing = _Undoing(undone)
            undoing.check()
            kept = undoing.run(writer)
            if undone.kind == Kind.UNDO:
                writer.change_set.summary = f"Redid {undone.undid}"
                ChangeSet.objects.filter(undone_by=undone).update(undone_by=None)
            else:
                staying = f". Later edits to {counted(kept, 'field')} stay" if kept else ""
                writer.change_set.summary = f"Undid {undone}{staying}"
            ChangeSet.objects.filter(pk=undone.pk).update(undone_by=writer.change_set)
    except IntegrityError as error:
        undoing = _Undoing(ChangeSet.objects.get(pk=change_set_id))
        reason = "an address, key or identifier that it needs is in use again"
        raise undoing.refusal(reason, undoing.later_sets.values()) from error
    return writer.change_set


def check_undo(change_set: ChangeSet) -> None:
    """Raise CannotUndoError for the obstacles that show without trying."""
    _Undoing(change_set).check()


def imports_since(change_set: ChangeSet) -> Iterator[ImportJob]:
    """Yield the later imports that are in force."""
    jobs = ImportJob.objects.filter(change_set__gt=change_set, change_set__undone_by=None)
    return jobs.select_related("change_set").iterator(10)


def _later(change_set: ChangeSet) -> list[ChangeSet]:
    """Return the later change sets that are in force, newest first."""
    in_force = ChangeSet.objects.filter(pk__gt=change_set.pk, undone_by=None)
    # A redo puts back values as they were, so it must also heed the undoing of anything that came before them.
    is_heeded = Q(undid__lt=change_set) if change_set.kind == Kind.UNDO else Q(pk__in=())
    return list(in_force.filter(~Q(kind=Kind.UNDO) | is_heeded).defer("created").order_by("-id"))


def _model(name: str) -> type[Model]:
    return apps.get_model("catalog", name)


def _existing(model: type[Model], ids: Iterable[int]) -> set[int]:
    return set(where_in(model._base_manager.values_list("id", flat=True), "id", ids))


def _title_keys(records: Iterable[str]) -> set[str]:
    return {title_key(record_from_json(record)) for record in records}


def _with_companions(names: Iterable[str]) -> set[str]:
    names = set(names)
    return names.union(*(group for group in _TOGETHER.values() if group & names))


class _Undoing:
    def __init__(self, undone: ChangeSet) -> None:
        self.undone, self.is_redo = undone, undone.kind == Kind.UNDO
        self.later_sets = {change_set.pk: change_set for change_set in _later(undone)}
        self.later: dict[tuple[str, int], list[Change]] = defaultdict(list)
        touched: dict[str, set[int]] = defaultdict(set, {name: set(ids) for name, ids in undone.created.items()})
        for name, id_ in undone.changes.values_list("model", "object_id"):
            touched[name].add(id_)
        for name, ids in touched.items():
            changes = Change.objects.filter(change_set__gt=undone, model=name)
            for change in where_in(changes, "object_id", ids):
                if change.change_set_id in self.later_sets:
                    self.later[name, change.object_id].append(change)
        self.written: list[tuple[type[Model], ColumnValues]] = []
        self.kept = 0

    def refusal(self, reason: str, in_the_way: Iterable[ChangeSet]) -> CannotUndoError:
        """Return the error that gives a reason, and names the changes to take back first."""
        latest = sorted(set(in_the_way), key=lambda change_set: -change_set.pk)[:5]
        steps = "; ".join(f"redo: {step.undid}" if step.kind == Kind.UNDO else f"undo: {step}" for step in latest)
        advice = f" First {steps}." if steps else ""
        return CannotUndoError(f"This cannot be {'redone' if self.is_redo else 'undone'}, since {reason}.{advice}")

    def check(self) -> None:
        if self.undone.undone_by_id:
            raise CannotUndoError(f"#{self.undone.pk} has been {'redone' if self.is_redo else 'undone'} already.")
        if self.undone.is_redo:
            raise CannotUndoError(f"#{self.undone.pk} only made an earlier change again. Undo that one instead.")
        papers = set(self.undone.created.get("paper", ()))
        self._refuse_if_built_upon(papers)
        self._refuse_if_given_again(papers)
        if self.is_redo:
            self._refuse_if_decided_again()
        elif self.undone.kind == Kind.MERGE:
            self._refuse_if_visibility_changed()

    def run(self, writer: Writer) -> int:
        """Take it back, and return the number of fields that later edits keep."""
        created = {_model(name): set(ids) for name, ids in self.undone.created.items()}
        shared = {model: created[model] for model in created.keys() & _SHARED}
        changes = list(self.undone.changes.order_by("id"))
        altered = [change for change in changes if change.after is not None]
        for name in {change.model for change in changes}:
            writer.watch(_model(name), [change.object_id for change in changes if change.model == name])
        for model in created.keys() - _SHARED:
            writer.delete(model, created[model])
        # Slugs and identifiers are given up before they are taken again: first by what goes, then by what stays.
        for change in (change for change in altered if change.model == "paper"):
            self._revert(change)
        self._delete_unused(writer, shared)
        for change in (change for change in altered if change.model != "paper"):
            self._revert(change)
        self._restore([change for change in changes if change.after is None])
        self._refuse_if_dangling()
        # A name may have been replaced since these bylines were recorded.
        for papers in chunks({row["paper_id"] for model, row in self.written if model is Authorship}):
            replace_among_volume_editors(writer, Authorship.objects.filter(paper__in=papers))
        self._delete_unused(writer, shared)
        if self.is_redo and self.undone.undid.kind == Kind.MERGE and any(_existing(*pair) for pair in shared.items()):
            raise self.refusal("what it would merge away has been used since", self.later_sets.values())
        return self.kept

    def _sets_of(self, changes: Iterable[Change]) -> list[ChangeSet]:
        return [self.later_sets[change.change_set_id] for change in changes]

    def _refuse_if_built_upon(self, papers: Collection[int]) -> None:
        changes = [change for id_ in papers for change in self.later.get(("paper", id_), ())]
        # A later link to a published version or a possible duplicate does not stand in the way.
        pointers = {"published_version_id", "possible_duplicate_id"}
        changes = [change for change in changes if change.before.keys() - pointers]
        if changes:
            title = Paper.objects.filter(pk=changes[0].object_id).first() or changes[0].before.get("title_text")
            count = len({change.object_id for change in changes})
            others = f" and {count - 1} more of its papers have" if count > 1 else " has"
            raise self.refusal(f"“{title}”{others} changed since", self._sets_of(changes))

    def _refuse_if_given_again(self, papers: set[int]) -> None:
        """Refuse if a later import has these papers too, though it changed none. A mere repetition does not count."""
        in_the_way, wanted = [], set()
        for job in imports_since(self.undone) if papers else ():
            later, given = job.change_set, job.paper_ids() & papers
            assert later
            if given and (given != papers or later.created or later.changes.exists()):
                in_the_way.append(later)
                wanted |= given
        if wanted:
            raise self.refusal(f"a later import also gave {len(wanted):,} of its papers", in_the_way)

    def _refuse_if_visibility_changed(self) -> None:
        """Refuse to part what was hidden or made public after its merge, since only one part would follow that."""
        for merged in self.undone.changes.filter(after__has_key="aliases"):
            later = self.later.get((merged.model, merged.object_id), ())
            if changes := [change for change in later if change.after and "is_hidden" in change.after]:
                reason = f"the merged {merged.model} has been hidden or made public since"
                raise self.refusal(reason, self._sets_of(changes))

    def _refuse_if_decided_again(self) -> None:
        """Refuse to bring back a paper or a rejection if its work has been imported or rejected since."""
        removals = self.undone.changes.filter(after__isnull=True)
        titles = set(removals.filter(model="paper").values_list("before__title_key", flat=True))
        titles |= _title_keys(removal.before["record"] for removal in removals.filter(model="tombstone"))
        in_the_way = []
        for later in self.later_sets.values():
            papers = Paper.objects.values_list("title_key", flat=True)
            tombstones = Tombstone.objects.values_list("record", flat=True)
            rejected = _title_keys(where_in(tombstones, "id", later.created.get("tombstone", ())))
            if titles & rejected.union(where_in(papers, "id", later.created.get("paper", ()))):
                in_the_way.append(later)
        if in_the_way:
            raise self.refusal("some of its papers have been imported or rejected since", in_the_way)

    def _revert(self, change: Change) -> None:
        model, later = _model(change.model), self.later.get((change.model, change.object_id), [])
        queryset = model._base_manager.filter(pk=change.object_id)
        if not queryset.exists():
            if later and (model is Paper or self.undone.kind != Kind.IMPORT):
                raise self.refusal(
                    f"one of the {model._meta.verbose_name_plural} that it changed is gone", self._sets_of(later)
                )
            return
        values: State = {}
        # A person is on a paper once, so a credit must go before the byline names them, and come back after it.
        loses_credits = len(change.before.get("credits", ())) < len((change.after or {}).get("credits", ()))
        for name in sorted(change.before, key=lambda name: (name == "credits") != loses_credits):
            before = change.before[name]
            if name in _SETS:
                self._revert_set(model, change, name, later)
            elif name == "origins":
                values[name] = self._reverted_origins(change)
            elif blocking := [other for other in later if name in _with_companions(other.before)]:
                sets = self._sets_of(blocking)
                # Half a merge cannot be taken back, so there an edit of the byline is in the way too.
                is_partial = name == "authorships" and self.undone.kind in (Kind.MERGE, Kind.SPLIT)
                is_reimported = any(change_set.kind == Kind.IMPORT for change_set in sets)
                if self.is_redo or (model is Paper and (is_partial or is_reimported)):
                    raise self.refusal(f"“{queryset.get()}” has changed since", sets)
                self.kept += 1
                self._hand_down(name, change, blocking)
            elif part := PARTS.get(model, {}).get(name):
                part.rows().filter(**{part.owner: change.object_id}).delete()
                self._insert(part.model, [row | {part.owner: change.object_id} for row in before])
            else:
                values[name] = before
        if values:
            queryset.update(**values)
            self.written.append((model, values))

    def _hand_down(self, name: str, change: Change, later: list[Change]) -> None:
        """Give the next edit this change's earlier value, so that undoing it cannot restore what is undone now."""
        following = min(later, key=lambda other: other.pk)
        if name in following.before:
            following.before[name] = change.before[name]
            following.save()

    def _reverted_origins(self, change: Change) -> dict[str, Any]:
        origins: dict[str, Any] = Paper.objects.values_list("origins", flat=True).get(pk=change.object_id)
        before, after = change.before["origins"], (change.after or {})["origins"]
        later = self.later.get(("paper", change.object_id), ())
        edited_again = _with_companions(name for other in later for name in other.before)
        for name in before.keys() | after.keys():
            if origins.get(name) == after.get(name) and not _TOGETHER.get(name, {name}) & edited_again:
                origins[name] = before.get(name)
        return {name: origin for name, origin in origins.items() if origin is not None}

    def _revert_set(self, model: type[Model], change: Change, name: str, later: list[Change]) -> None:
        part = PARTS[model][name]
        before, after = ({row_key(row): row for row in state[name]} for state in (change.before, change.after or {}))
        rows = part.rows().filter(**{part.owner: change.object_id})
        for key in after.keys() - before.keys():
            added = rows.filter(**after[key]).first()
            if added:
                added.delete()
            elif reason := _REFUSALS_FOR_A_CHANGED_ROW.get(name):
                blocking = self._sets_of(other for other in later if name in other.before)
                raise self.refusal(reason.format(model._base_manager.get(pk=change.object_id)), blocking)
        missing = [before[key] for key in before.keys() - after.keys() if not rows.filter(**before[key]).exists()]
        self._insert(part.model, [row | {part.owner: change.object_id} for row in missing])

    def _restore(self, deletions: list[Change]) -> None:
        for name in dict.fromkeys(change.model for change in deletions):
            model = _model(name)
            parts = PARTS.get(model, {})
            states = {change.object_id: change.before for change in deletions if change.model == name}
            rows = [{k: v for k, v in state.items() if k not in parts} | {"id": id_} for id_, state in states.items()]
            model._base_manager.bulk_create((model(**row) for row in rows), batch_size=200)
            self.written += [(model, row) for row in rows]
            for field, part in parts.items():
                # A snapshot from an earlier release lacks the parts that came later.
                rows = [row | {part.owner: id_} for id_, state in states.items() for row in state.get(field, ())]
                self._insert(part.model, rows)

    def _insert(self, model: type[Model], rows: list[ColumnValues]) -> None:
        insert(model, rows)
        self.written += [(model, row) for row in rows]

    def _refuse_if_dangling(self) -> None:
        """Refuse if a restored row refers to a deleted object, which the database would only say vaguely at commit."""
        wanted: dict[type[Model], set[int]] = defaultdict(set)
        models = {model for model, _ in self.written}
        keys = {model: [field for field in columns(model) if isinstance(field, ForeignKey)] for model in models}
        for model, row in self.written:
            for key in keys[model]:
                if row.get(key.attname):
                    wanted[key.related_model].add(row[key.attname])
        for model, ids in wanted.items():
            missing = ids - _existing(model, ids)
            if missing and model is Paper:  # A paper does without the one that it pointed to.
                for pointer in ("published_version", "possible_duplicate"):
                    Paper.objects.filter(**{f"{pointer}__in": list(missing)}).update(**{pointer: None})
            elif missing:
                removals = Change.objects.filter(
                    model=model.__name__.lower(), object_id=min(missing), after__isnull=True
                )
                sets = [self.later_sets[c.change_set_id] for c in removals if c.change_set_id in self.later_sets]
                raise self.refusal(f"one of the {model._meta.verbose_name_plural} that it needs is gone", sets)

    def _delete_unused(self, writer: Writer, created: dict[type[Model], set[int]]) -> None:
        for model, ids in created.items():
            edited = {
                id_
                for id_ in ids
                for change_set in self._sets_of(self.later.get((model.__name__.lower(), id_), ()))
                if change_set.kind != Kind.IMPORT
            }
            users = [rel.name for rel in model._meta.related_objects if rel.name != "aliases"]
            unused = model._base_manager.filter(**dict.fromkeys(users)).values_list("id", flat=True)
            # A conference is unused only once its workshops have gone.
            while found := {id_ for chunk in chunks(ids - edited) for id_ in unused.filter(pk__in=chunk)}:
                writer.delete(model, found)
