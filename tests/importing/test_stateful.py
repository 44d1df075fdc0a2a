"""Any mix of imports, edits, merges, deletions and undos holds three rules."""

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from catalog.curation.authors import merge_authors
from catalog.curation.errors import RefusedError
from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers
from catalog.formats.reading import InputFile
from catalog.importing.running import import_files
from catalog.models import Author, Paper
from catalog.store.undoing import CannotUndoError, undo
from tests.catalogue_state import edit, entry, everything

entries = st.builds(
    entry,
    key=st.sampled_from(["a", "b", "c"]),
    title=st.sampled_from(["Kites as Weather Stations", "Signal Boxes", "Level Crossings"]),
    author=st.sampled_from(["Marsland, Ilka and Drum, Hugh", "Marsland, I. and Drum, H.", "Drum, H. and others"]),
    journal=st.sampled_from(["Tides", "arXiv:2101.00001", None]),
    year=st.sampled_from([2020, 2021, None]),
    publisher=st.sampled_from(["One", "Two", None]),
    doi=st.sampled_from(["10.5555/a", None, None]),
    keywords=st.sampled_from(["moss", "fog, moss", None]),
)


def pick(data, model, count=1):
    things = list(model.objects.order_by("id"))
    return [things.pop(data.draw(st.integers(0, len(things) - 1))) for _ in range(count)]


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.outer = transaction.atomic()
        self.outer.__enter__()
        self.done = []  # For each change in force: its id, and the catalogue and the manual edits before it.
        self.manual = {}

    def teardown(self):
        transaction.set_rollback(True)
        self.outer.__exit__(None, None, None)

    def change(self, make):
        before = (everything(), dict(self.manual))
        self.done.append((make(), *before))

    @rule(name=st.sampled_from(["one.bib", "two.bib"]), texts=st.lists(entries, min_size=1, max_size=3))
    def import_twice(self, name, texts):
        files = [InputFile(name, "".join(texts).encode())]
        self.change(lambda: import_files(files).id)
        once = everything()
        counts = import_files(files).counts
        assert (counts["new"], counts["updated"]) == (0, 0)
        assert everything() == once

    @precondition(lambda self: Paper.objects.exists())
    @rule(data=st.data())
    def edit_by_hand(self, data):
        (paper,) = pick(data, Paper)
        value = f"Mine {len(self.done)}"
        self.change(lambda: edit(paper, publisher=value).pk)
        self.manual[paper.pk] = value

    @precondition(lambda self: Paper.objects.count() > 1)
    @rule(data=st.data(), deletes=st.booleans())
    def delete_or_merge(self, data, deletes):
        keep, other = pick(data, Paper, 2)
        id_ = other.pk
        self.change(lambda: (delete_papers([id_], None) if deletes else merge_papers(keep, other, None)).pk)
        self.manual.pop(id_, None)

    @precondition(lambda self: Author.objects.count() > 1)
    @rule(data=st.data())
    def merge_people(self, data):
        keep, other = pick(data, Author, 2)
        before = everything()
        try:
            self.change(lambda: merge_authors(keep, [other], None).pk)
        except RefusedError:
            assert everything() == before

    @precondition(lambda self: self.done and self.done[-1][1])
    @rule()
    def undo_the_last(self):
        id_, before, self.manual = self.done.pop()
        undo(id_)
        assert everything() == before

    @precondition(lambda self: len(self.done) > 1)
    @rule(data=st.data())
    def undo_an_earlier_one(self, data):
        index = data.draw(st.integers(0, len(self.done) - 2))
        id_, _, manual_before = self.done[index]
        before = everything()
        try:
            undo(id_)
        except CannotUndoError:
            assert everything() == before
        else:
            its_own = self.done[index + 1][2].items() - manual_before.items()
            self.manual = dict(self.manual.items() - its_own)
            self.done = []  # The states that were noted no longer follow from each other.

    @invariant()
    def manual_edits_survive(self):
        assert dict(Paper.objects.filter(pk__in=self.manual).values_list("id", "publisher")) == self.manual


@pytest.mark.django_db
def test_a_second_import_changes_nothing_undo_restores_exactly_and_manual_edits_survive():
    seeded = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=20,
        stateful_step_count=10,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Editing, settings=seeded)
