import gc

import pytest

from catalog.models import Paper, Topic
from catalog.store import bulk
from tests.admin.aids import preview_of
from tests.shelf import numbered_papers


@pytest.mark.parametrize(
    "choose",
    [
        pytest.param(lambda ids: ids[3:50], id="a run"),
        pytest.param(lambda ids: ids[3:20] + ids[21:50], id="a gap"),
        pytest.param(lambda ids: [*ids[3:20], ids[55], *ids[21:50]], id="a stranger in the gap"),
        pytest.param(lambda ids: [*ids[3:20], ids[19], *ids[21:50]], id="a repeat in the gap"),
        pytest.param(lambda ids: [], id="none"),
    ],
)
def test_just_the_ids_asked_for_are_selected(add_bibtex, monkeypatch, choose):
    add_bibtex(numbered_papers(60), "many.bib")
    asked = choose(sorted(Paper.objects.values_list("id", flat=True)))
    assert {one.pk for one in bulk.where_in(Paper.objects.all(), "id", asked)} == set(asked)
    monkeypatch.setattr(bulk, "_MAX_PARAMETERS", 10)
    assert {one.pk for these in bulk.selections("id", asked) for one in Paper.objects.filter(these)} == set(asked)


@pytest.mark.django_db
def test_a_callable_default_is_called_for_each_row(monkeypatch):
    names = iter("abc")
    monkeypatch.setattr(field := Topic._meta.get_field("name"), "default", lambda: next(names))
    monkeypatch.setattr(field, "get_default", field.default)
    bulk.insert_values(Topic, ["slug"], [["x"], ["y"]])
    assert dict(Topic.objects.values_list("slug", "name")) == {"x": "a", "y": "b"}


def test_an_upload_leaves_the_garbage_collector_alone(editor_client, monkeypatch):
    for name in ("disable", "freeze", "unfreeze"):
        monkeypatch.setattr(gc, name, pytest.fail)
    preview_of(editor_client, numbered_papers(2)).apply()
    assert Paper.objects.count() == 2
