"""Making one paper of two, field by field."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from catalog.bibliography.formality import FIELDS_OF_A_FORM, INFORMAL_TYPES, formality
from catalog.bibliography.names import Byline
from catalog.bibliography.record import Record, Status
from catalog.importing.merging import ADDITIVE_FIELDS, FIELDS, PRIVATE_FIELDS, merge
from catalog.models import Alias, Authorship, ChangeSet, Paper, User
from catalog.store.dismissals import inherit_dismissals
from catalog.store.projects_and_credits import add_credits, add_projects
from catalog.store.reading.records import stored_records
from catalog.store.saving import save_papers
from catalog.store.updates import MANUAL, PaperUpdate, is_guessed
from catalog.store.writing import Writer, writing

from .aliases import add_alias, fill_gaps, inherit_aliases

# The columns beside the Record's that imports leave alone once they are set by hand, by their names in `Paper.origins`.
_COLUMN_BY_ORIGIN_NAME = {
    "venue": "venue_id",
    "category": "category_id",
    "published_version": "published_version_id",
    "picture": "picture",
}


def merit(record: Record) -> tuple[int, bool, bool, int]:
    """Return what to compare two records of one work by: formal publication first, and then how much each says."""
    is_out = record.status not in (Status.SUBMITTED, Status.ACCEPTED)
    return formality(record), is_out, bool(record.doi), sum(bool(getattr(record, name)) for name in FIELDS)


def best_first(papers: Collection[Paper]) -> list[Paper]:
    """Order papers that are to be merged, so that the one whose URL and key are best kept comes first."""
    records = stored_records([paper.pk for paper in papers])
    return sorted(papers, key=lambda paper: (not paper.is_hidden, merit(records[paper.pk]), -paper.pk), reverse=True)


def differing_fields(one: Record, other: Record) -> list[str]:
    """Return the fields that both records fill with different values, except additive ones such as keywords."""
    values = {name: (getattr(one, name), getattr(other, name)) for name in FIELDS if name not in ADDITIVE_FIELDS}
    return [name for name, (first, second) in values.items() if first and second and first != second]


class PaperMerge:
    """The proposed merge of two papers. It is public if either is, and the better record wins where they disagree."""

    def __init__(self, one: Paper, other: Paper) -> None:
        self.records = stored_records([one.pk, other.pk])
        better, worse = sorted(
            (one, other),
            key=lambda paper: (not is_guessed(paper.origins), merit(self.records[paper.pk]), -paper.pk),
            reverse=True,
        )
        best, rival = self.records[better.pk], self.records[worse.pk]
        self._combined = merge(best, {}, rival, None, 0).record
        # For each field in which there is a choice: the value by paper id, and the id of the proposed paper.
        self.options: dict[str, dict[int, Any]] = {}
        self.proposed: dict[str, int] = {}
        for name in differing_fields(best, rival):
            by_hand = [paper for paper in (better, worse) if paper.origins.get(name) == MANUAL]
            is_outranked = getattr(self._combined, name) == getattr(rival, name)
            self._offer(name, by_hand[0] if by_hand else worse if is_outranked else better)
        if best.type != rival.type and rival.type in INFORMAL_TYPES:
            for name in (name for name in FIELDS_OF_A_FORM if getattr(rival, name) and not getattr(best, name)):
                self._offer(name, better)
        if one.is_hidden != other.is_hidden:
            self._withhold(*sorted((one, other), key=lambda paper: paper.is_hidden))

    def _offer(self, name: str, proposed: Paper) -> None:
        self.options[name] = {id_: getattr(record, name) for id_, record in self.records.items()}
        self.proposed[name] = proposed.pk

    def _withhold(self, public: Paper, hidden: Paper) -> None:
        for name in PRIVATE_FIELDS:
            shown, secret = (getattr(self.records[paper.pk], name) for paper in (public, hidden))
            if secret and secret != shown:
                self._offer(name, public)
                if name in ADDITIVE_FIELDS:
                    self.options[name][hidden.pk] = getattr(self._combined, name)

    def result(self, picks: dict[str, int] | None = None) -> Record:
        """Return the merged record. `picks` gives the id of the paper that wins, for fields among the `options`."""
        winners = self.proposed | (picks or {})
        values = {name: options[winners[name]] for name, options in self.options.items()}
        if "container" in values:
            values["container_is_derived"] = self.records[winners["container"]].container_is_derived
        for name in ("authors", "editors"):  # Two bylines may make a better one than either.
            if name in values and winners[name] == self.proposed[name] and self._is_blend(name, values[name]):
                del values[name]
        return replace(self._combined, **values, hidden=all(record.hidden for record in self.records.values()))

    def _is_blend(self, name: str, byline: Byline) -> bool:
        blend = getattr(self._combined, name)
        return blend not in self.options[name].values() and len(blend) == len(byline)


def merge_papers(keep: Paper, other: Paper, user: User | None, *, picks: dict[str, int] | None = None) -> ChangeSet:
    """Merge two papers under the URL and key of `keep`. Without `picks`, they become what `PaperMerge` proposes."""
    with writing(ChangeSet.Kind.MERGE, f"Merged “{other}” into “{keep}”", user) as writer:
        writer.watch(Paper, [keep.pk, other.pk])
        merging = PaperMerge(keep, other)
        kept, dropped = merging.records[keep.pk], merging.records[other.pk]
        record = replace(merging.result(picks), key=kept.key)
        taken = [name for name in FIELDS if getattr(record, name) != getattr(kept, name)]
        origins = keep.origins | {name: other.origins.get(name, MANUAL) for name in taken}
        # Imports would fill in again what was left empty, and are to leave alone what an editor has picked.
        settled = [name for name in merging.options if name in PRIVATE_FIELDS or not getattr(record, name)]
        origins |= dict.fromkeys([*settled, *(picks or ())], MANUAL)
        update = PaperUpdate(record, origins, keep.pk, kept)
        if record.creators != kept.creators and record.creators == dropped.creators:
            linked = other.authorships.exclude(author=None).exclude(role=Authorship.Role.CREDITED)
            update.chosen_people = {position: id_ for position, id_ in linked.values_list("position", "author") if id_}
        if keep.is_hidden and not other.is_hidden:
            keep.attachments.update(is_hidden=True)
            Paper.objects.filter(pk=keep.pk).update(picture="", picture_text="")
        save_papers(writer, [update])
        keep.refresh_from_db()
        _hand_over(writer, other, keep, has_its_container=record.container == dropped.container)
        writer.delete(Paper, [other.pk])
    return writer.change_set


def _hand_over(writer: Writer, other: Paper, keep: Paper, *, has_its_container: bool) -> None:
    inherit_aliases(keep, other)
    inherit_dismissals(writer, keep, other)
    add_alias(keep, Alias.Kind.KEY, other.key.lower())
    other.received.update(paper=keep, was_merged=True)
    add_projects(writer, [(keep.pk, project) for project in other.projects.values_list("id", flat=True)])
    credited = other.authorships.filter(role=Authorship.Role.CREDITED).values_list("author_id", flat=True)
    add_credits(writer, [(keep.pk, author) for author in credited if author])
    names = set(keep.attachments.values_list("name", flat=True))
    for attachment in other.attachments.all():
        while attachment.name in names:
            attachment.name = f"{attachment.name[:70]}-{len(names) + 1}"
        names.add(attachment.name)
        attachment.paper = keep
        attachment.is_hidden |= other.is_hidden and not keep.is_hidden
        attachment.save()
    preprints = other.preprints.exclude(pk=keep.pk)
    writer.watch(Paper, preprints.values_list("id", flat=True))
    preprints.update(published_version=keep)
    if has_its_container:
        fill_gaps(keep, other, "venue_id")
    if other.published_version_id != keep.pk:
        fill_gaps(keep, other, "published_version_id")
    fill_gaps(keep, other, "category_id")
    if not keep.picture and (keep.is_hidden or not other.is_hidden):
        keep.picture, keep.picture_text = other.picture, other.picture_text
    if keep.refereed is None:
        keep.refereed = other.refereed
    for name, column in _COLUMN_BY_ORIGIN_NAME.items():
        if other.origins.get(name) == MANUAL and getattr(keep, column) == getattr(other, column):
            keep.origins[name] = MANUAL
    keep.save()
