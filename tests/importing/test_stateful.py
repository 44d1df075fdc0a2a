"""Any mix of imports, choices, followed sources, edits, merges, renamings, deletions and undos holds five rules.

What a preview promised is what the catalogue then has. A second import changes nothing. Undo restores exactly, and so
does redo. Edits by hand survive.
"""

import os
import re

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from catalog.curation.authors import make_members, merge_authors, save_author
from catalog.curation.errors import RefusedError
from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers
from catalog.curation.splitting import split_author
from catalog.following import inbox
from catalog.formats.reading import InputFile, read_files
from catalog.importing import jobs
from catalog.importing.choices import Action, Choices
from catalog.importing.inputs import readings_to_json, store_inputs
from catalog.importing.report import Report
from catalog.importing.running import import_files
from catalog.models import Author, ChangeSet, ImportJob, Offer, Paper, Subscription
from catalog.store.reading.records import stored_records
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


@st.composite
def lists_with_twins(draw):
    texts = draw(st.lists(entries, min_size=1, max_size=3))
    twins = [re.sub(r"\{\w,", "{twin, pages = {3-9},", text) for text in texts if draw(st.booleans())]
    return "".join(draw(st.permutations(texts + twins)))


file_names = st.sampled_from(["one.bib", "two.bib"])
conditions = st.lists(st.sampled_from(["type:preprint", "keyword:fog", "no-member"]), max_size=1)


def pick(data, model, count=1):
    objects = list(model.objects.order_by("id"))
    return [objects.pop(data.draw(st.integers(0, len(objects) - 1))) for _ in range(count)]


def draw_choices(data, report):
    members = ["", *Author.objects.filter(is_member=True).order_by("id").values_list("slug", flat=True)]
    rules = {"leave_out": conditions, "hide": conditions, "project": st.just("Fog"), "member": st.sampled_from(members)}
    return Choices(
        rules=data.draw(st.fixed_dictionaries({}, optional=rules)),
        actions=data.draw(
            st.dictionaries(st.integers(0, len(report.records) - 1), st.sampled_from(Action), max_size=2)
        ),
        prefer=data.draw(st.booleans()),
        hide_gone=data.draw(st.booleans()),
        is_copy={question["file"]: data.draw(st.booleans()) for question in report.questions},
    )


def worked_on(job):
    jobs.work_on(job.pk)
    job.refresh_from_db()
    return Report.from_json(job.report)


def check_promise(row, paper_id):
    """The paper is as the row showed it."""
    paper, record = Paper.objects.get(pk=paper_id), stored_records([paper_id])[paper_id]
    details = (record.container or record.publisher, record.pages, record.year)
    assert (row["title"], row["type"], row["doi"], "is_hidden" in row) == (
        str(paper),
        paper.type,
        paper.doi,
        paper.is_hidden,
    )
    assert row["details"] == ", ".join(str(detail) for detail in details if detail)
    assert row["byline"] == ", ".join(map(str, record.creators))
    assert ("Projects: Fog" in row.get("gains", ())) <= paper.projects.exists()
    if row["outcome"] != "skipped":
        assert paper.is_listed == ("visibility" not in row)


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
        try:
            make()
        except RefusedError:
            assert everything() == before[0]
        else:
            self.done.append((ChangeSet.objects.latest("id").pk, *before))

    def import_again(self, files):
        once = everything()
        report = import_files(files)
        assert (report.counts["new"], report.counts["updated"]) == (0, 0)
        assert everything() == once
        undo(report.id)

    @rule(name=file_names, text=lists_with_twins())
    def import_twice(self, name, text):
        files = [InputFile(name, text.encode())]
        self.change(lambda: import_files(files))
        self.import_again(files)

    @rule(name=file_names, text=lists_with_twins(), data=st.data())
    def preview_choose_and_apply(self, name, text, data):
        job = ImportJob.objects.create()
        store_inputs(job, [InputFile(name, text.encode())])
        first = worked_on(job)
        choices = draw_choices(data, first)
        jobs.choose(job, lambda _: choices)
        jobs.move(job, ImportJob.State.PLANNING)
        promised = worked_on(job)
        papers, listed = Paper.objects.count(), Paper.objects.listed().count()
        jobs.move(job, ImportJob.State.APPLYING)
        self.change(lambda: worked_on(job))
        assert job.state == "applied"
        for row, applied in zip(promised.records, job.report["records"], strict=True):
            assert row["outcome"] == applied["outcome"]
            if applied["paper"]:
                check_promise(row, applied["paper"])
        for gone in promised.gone:
            assert Paper.objects.get(pk=gone["paper"]).is_hidden == choices.hide_gone
        said = re.search(r"(gains|loses) (\d+)", promised.effects[0]) if promised.effects else None
        growth = int(said[2]) * (1 if said[1] == "gains" else -1) if said else 0
        growth = growth if promised.effects else promised.counts["new"]
        assert (Paper.objects.count(), Paper.objects.listed().count()) == (
            papers + promised.counts["new"],
            listed + growth,
        )
        self.check_that_works_are_left_out_whole(first, promised, choices)

    def check_that_works_are_left_out_whole(self, first, promised, choices):
        if choices.rules or choices.is_copy or set(choices.actions.values()) != {Action.LEAVE_OUT}:
            return  # Other choices can change which rows are one work.
        for number in choices.actions:
            row = first.records[number]
            place = f"{row['key']} in {row['file']}, line {row['line']}"
            twins = [
                after
                for before, after in zip(first.records, promised.records, strict=True)
                if before.get("twin") == place
            ]
            assert {twin["outcome"] for twin in [promised.records[number], *twins]} == {"skipped"}

    @rule(text=lists_with_twins(), data=st.data(), accepts=st.booleans())
    def answer_a_followed_source(self, text, data, accepts):
        (file,) = read_files([InputFile("", text.encode())])
        source = {"kind": "file", "name": "example.org/group.bib", "address": "https://example.org/group.bib"}
        Subscription.objects.update_or_create(**source, defaults={"readings": readings_to_json(file.readings)})
        inbox.refill()
        if not Offer.objects.exists():
            return
        (offer,), papers = pick(data, Offer), set(Paper.objects.values_list("id", flat=True))
        # Another offer may be about to retitle a listed paper. Until it is accepted, this one is that paper.
        may_be_listed = Paper.objects.filter(title_text=offer.row["title"]).exists() and Offer.objects.count() > 1
        self.change(lambda: (inbox.accept if accepts else inbox.reject)([offer], None))
        new = set(Paper.objects.values_list("id", flat=True)) - papers
        if accepts and may_be_listed and not new:
            return
        assert len(new) == (accepts and offer.kind != "updated")
        if accepts:
            check_promise(offer.row | {"outcome": "skipped"}, offer.row["paper"] or new.pop())
        inbox.refill()
        assert not Offer.objects.filter(token=offer.token).exists()

    @precondition(lambda self: Paper.objects.exists())
    @rule(data=st.data())
    def edit_by_hand(self, data):
        (paper,) = pick(data, Paper)
        value = f"Mine {ChangeSet.objects.count()}"
        self.change(lambda: edit(paper, publisher=value))
        self.manual[paper.pk] = value

    @precondition(lambda self: Paper.objects.count() > 1)
    @rule(data=st.data(), deletes=st.booleans())
    def delete_or_merge(self, data, deletes):
        keep, other = pick(data, Paper, 2)
        id_ = other.pk
        self.change(lambda: delete_papers([id_], None) if deletes else merge_papers(keep, other, None))
        if self.manual.pop(id_, None) and not deletes:  # Of two edits by hand, the better record's stays.
            self.manual.pop(keep.pk, None)

    @precondition(lambda self: Author.objects.count() > 1)
    @rule(data=st.data())
    def merge_people(self, data):
        keep, other = pick(data, Author, 2)
        self.change(lambda: merge_authors(keep, [other], None))

    @precondition(lambda self: Author.objects.exists())
    @rule(data=st.data(), what=st.sampled_from(["rename", "replace the name", "make a member", "split"]))
    def change_a_person(self, data, what):
        (author,) = pick(data, Author)
        if what == "split":
            papers = author.authorships.order_by("paper").values_list("paper", flat=True)[:1]
            self.change(lambda: split_author(author, list(papers), None))
        elif what == "make a member":
            self.change(lambda: make_members([author], None))
        else:
            author.family, author.replaces_printed_name = f"Newby{author.pk % 2}", what != "rename"
            self.change(lambda: save_author(author, None, rekey=True))

    @precondition(lambda self: self.done)
    @rule(redoes=st.booleans())
    def undo_the_last(self, redoes):
        id_, before, manual = self.done[-1]
        after = everything()
        undone = undo(id_)
        assert everything() == before
        if redoes:
            undo(undone.pk)
            assert everything() == after
        else:
            self.done, self.manual = self.done[:-1], manual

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
def test_the_rules_hold_in_any_order():
    seeded = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=int(os.environ.get("STATEFUL_EXAMPLES", 30)),
        stateful_step_count=12,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Editing, settings=seeded)
