"""The catalogue as comparable data, and short ways to write entries for it."""

import dataclasses

from msgspec.structs import replace

from catalog import models
from catalog.curation.editing import current_edit, edit_paper
from catalog.store.reading.records import complete_papers
from catalog.store.snapshots import snapshot
from catalog.store.writing import writing

KINDS = "Paper Author Venue Topic Project Source Container Tombstone Dismissal".split()


def everything():
    """All that undo must restore, with the counts that pages show."""
    state = {}
    for model in (getattr(models, name) for name in KINDS):
        state[model.__name__] = snapshot(model, list(model.objects.values_list("id", flat=True)))
        if hasattr(model, "paper_count"):
            state[f"{model.__name__} counts"] = dict(model.objects.values_list("id", "paper_count"))
    return state | {"listed": set(models.Paper.objects.listed().values_list("id", flat=True))}


def records(order="id"):
    return [each.record for each in complete_papers(models.Paper.objects.order_by(order).values_list("id", flat=True))]


def entry(key="k", entry_type="article", **fields):
    """Of one paper, unless the fields say otherwise. None leaves a field out."""
    fields = {
        "author": "Marsland, Ilka",
        "title": "Kites as Weather Stations",
        "journal": "Tides",
        "year": 2020,
    } | fields
    lines = [f"{name} = {{{value}}}" for name, value in fields.items() if value is not None]
    return f"@{entry_type}{{{key},\n" + ",\n".join(lines) + "}\n"


def edit(paper, **values):
    """As an editor would. Gives the change set."""
    with writing(models.ChangeSet.Kind.EDIT, "") as writer:
        wanted = current_edit(paper)
        edit_paper(writer, paper.pk, dataclasses.replace(wanted, record=replace(wanted.record, **values)))
    paper.refresh_from_db()
    return writer.change_set


def outcomes(report):
    return [row["outcome"] for row in report.records]


def person(given, family):
    return models.Author.objects.get(given=given, family=family)
