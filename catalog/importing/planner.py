"""Matching each row of an import to a paper, and skipping it, creating a paper from it or merging it into its match.

A *work* is the publication that records describe. A `Received` is a record as an earlier import stored it, and a
*fingerprint* is a record's hash.
"""

from collections import defaultdict

from msgspec.structs import replace

from catalog.bibliography import differences, titles
from catalog.bibliography.formality import formality, without_its_form
from catalog.bibliography.record import FORTHCOMING, Record, Status
from catalog.bibliography.record_json import record_from_json
from catalog.models import Received, Source
from catalog.store.naming import free_keys
from catalog.store.topics import current_names, known_topics
from catalog.store.updates import GUESSED, MANUAL

from . import containers
from .choices import Action, Choices
from .corrections import Corrections
from .existing import ExistingPapers
from .leaving_out import Verdict
from .matching import PlannedPaper
from .members import Members
from .merging import PRIVATE_FIELDS, kept_though_dropped, merge, origins_of, without_private_values
from .pdfs.attaching import PdfPlanner, PlannerSteps
from .plan import Outcome, Plan, PlanRow
from .preprints import inheritance_notes, link_named_preprints, link_versions
from .rules import condition_met
from .tagging import Tagger, has_new_tags
from .visibility import Visibility, gone_papers


def _note_verdict(row: PlanRow, verdict: Verdict | None) -> None:
    row.is_left_out = bool(verdict and verdict.reason_to_leave_out)
    row.is_asked_for = not row.is_left_out and (verdict is not None or row.action == Action.INCLUDE)


def _announces_publication(row: PlanRow, record: Record, paper: PlannedPaper) -> bool:
    """Tell whether a service says that a forthcoming paper has appeared. Its year and place were provisional."""
    return bool(row.reading.paper) and paper.record.status in FORTHCOMING and record.status == Status.PUBLISHED


class Planner:
    """The builder of a Plan, which matches each row to a new or existing paper and tracks the papers that change."""

    def __init__(self, plan: Plan, choices: Choices, existing: ExistingPapers, members: Members) -> None:
        self.plan, self.choices, self.existing, self.members = plan, choices, existing, members
        self.corrections = Corrections(existing)
        self.tagger = Tagger(plan, existing, self.members)
        self.topics = known_topics(word for row in plan.rows if row.record for word in row.record.keywords)
        self.containers = containers.stored_containers(row.reading.key for row in plan.rows)
        # A skipped row that matches no paper is its own key.
        self.rows_by_paper: dict[PlannedPaper | PlanRow, list[PlanRow]] = defaultdict(list)
        self.first_rows: dict[PlannedPaper, PlanRow] = {}  # A paper's later rows count as repeated.
        self.by_fingerprint: dict[str, PlannedPaper] = {}  # The papers of the rows placed so far.
        self.received: set[tuple[int, str]] = set()  # The source id and fingerprint of each Received to be saved.
        self.changed: dict[PlannedPaper, None] = {}  # This is an ordered set.
        self.orphans = defaultdict(list)  # The papers whose crossref is still missing, by its key.
        for paper in existing.by_id.values():
            if paper.record.crossref:
                self.orphans[paper.record.crossref.lower()].append(paper)

    def place(self, row: PlanRow, verdict: Verdict | None) -> None:
        """Decide what a row does: it fails, is a container, is skipped, creates a paper or updates one."""
        record = row.record
        _note_verdict(row, verdict)
        if record is None:
            row.outcome = Outcome.CONTAINER if row.reading.is_container else Outcome.FAILED
            return
        children = self._complete_orphans(row, record)
        if self._is_container(row, record, children):
            row.outcome = Outcome.CONTAINER
            return
        paper = self._find_paper(row, record)
        if reason := (verdict and verdict.reason_to_leave_out) or self._reason_to_skip(row, record, paper):
            self.rows_by_paper[paper or row].append(row)
            row.outcome, row.paper = Outcome.SKIPPED, None if paper and paper.tombstone else paper
            row.messages.append(reason)
            return
        if paper and paper.tombstone:  # It was not skipped, so an editor wants the deleted work back.
            self.plan.tombstones_to_remove.append(paper.tombstone.pk)
            self.rows_by_paper[paper].append(row)
            paper = self.existing.find_same(record)
        paper = paper or self._check_duplicate(row, record)
        if paper is None:
            paper = self._create(row, record)
        else:
            self._update(row, record, paper)
        row.paper = self.by_fingerprint[row.fingerprint] = paper
        self.rows_by_paper[paper].append(row)
        self._tag(row, paper)
        if (first := self.first_rows.setdefault(paper, row)) is not row:
            row.outcome, row.twin = Outcome.REPEATED, first

    def place_pdfs(self) -> None:
        """Place the rows of PDFs. They come last, so that each finds the papers that the import's records make."""
        if not (pdfs := [(row, row.pdf) for row in self.plan.rows if row.pdf]):
            return
        steps = PlannerSteps(self._reason_to_skip, self._create, self._tag, self._hide)
        planner = PdfPlanner(self.plan, self.choices, self.existing, steps)
        for row, pdf in pdfs:
            planner.place(row, pdf)

    def _hide(self, paper: PlannedPaper) -> None:
        paper.record = replace(paper.record, hidden=True)
        self.changed[paper] = None

    def _tag(self, row: PlanRow, paper: PlannedPaper) -> None:
        is_private = row.record and row.record.hidden and not paper.record.hidden
        if not is_private and self.tagger.tag(row, paper):
            self.changed[paper] = None

    def finish(self) -> None:
        """Complete the plan: link preprints, set outcomes, find papers that sources dropped, and add the notes."""
        self.changed |= dict.fromkeys(link_named_preprints(self.plan.rows, self.existing))
        self.changed |= dict.fromkeys(link_versions(self.existing, self.changed, self.first_rows))
        for paper, row in self.first_rows.items():
            is_updated = paper.record != paper.stored or has_new_tags(paper)
            row.outcome = Outcome.NEW if paper.id is None else Outcome.UPDATED if is_updated else Outcome.UNCHANGED
        self.plan.gone = gone_papers(self.plan, self.existing)
        for paper in self.plan.gone:
            if self.choices.hide_gone or paper.id in self.choices.gone_to_hide:
                self._hide(paper)
        self.plan.papers = list(self.changed)
        self.plan.notes += self.tagger.notes() + inheritance_notes(self.plan.papers)
        self._note_changed_keys()
        visibility = Visibility(self.plan)
        self.plan.effects = visibility.effects()
        for row in self.plan.rows:
            row.visibility = visibility.of_row(row)

    def _note_changed_keys(self) -> None:
        """Warn where a new paper cannot keep the citation key of its uploaded file, which people's documents cite."""
        new = [paper for paper in self.plan.papers if paper.id is None]
        keys = dict(zip(new, free_keys([paper.record for paper in new]) if new else (), strict=True))
        for row in self.plan.rows:
            key = keys.get(row.paper) if row.paper else None
            if key and row.record and row.record.key not in ("", key) and row.source.source.kind == Source.Kind.UPLOAD:
                row.messages.append(f"Its citation key becomes “{key}”.")

    def _complete_orphans(self, row: PlanRow, parent: Record) -> int:
        """Fill in the existing papers whose missing crossref is this record, and return their number."""
        children = self.orphans.pop(parent.key.lower(), ())
        for paper in children:
            merged = merge(paper.record, paper.origins, containers.completed(paper.record, parent), None, row.source.id)
            paper.record, paper.origins = replace(merged.record, crossref=""), merged.origins
            self.changed[paper] = None
        if children:
            row.messages.append(f"It completes {len(children)} of the catalogue's papers.")
        return len(children)

    def _is_container(self, row: PlanRow, record: Record, children: int) -> bool:
        """Tell whether a record is a volume that only lends its fields to others, and is not to be a paper itself."""
        earlier = self.containers.get(record.key.lower())
        was_container = earlier is not None and not titles.titles_plainly_differ(record, earlier)
        if record.authors or not (row.reading.is_container or children or was_container):
            return False
        is_listed = row.fingerprint in self.existing.seen or any(
            paper.id and not titles.titles_plainly_differ(record, paper.record)
            for paper in self.existing.papers.with_key(record.key)
        )
        return not (is_listed or row.is_asked_for or self.members.are_among(record.editors))

    def _find_paper(self, row: PlanRow, record: Record) -> PlannedPaper | None:
        """Return the paper that a record describes, which may be a deleted one, or None.

        The order is: the paper that a service was asked about, an identical record or text, the same work, a corrected
        entry of this source, and a deleted work.
        """
        existing = self.existing
        if row.reading.paper:
            return existing.by_id.get(row.reading.paper)
        if received := self._identical_received(row):
            if received.was_merged:
                row.messages.append(f"An editor merged it into “{existing.by_id[received.paper_id].record.title}”.")
            return existing.by_id[received.paper_id]
        match = self.by_fingerprint.get(row.fingerprint)
        if match is None and row.fingerprint in existing.deleted_by_fingerprint:
            return existing.deleted_by_fingerprint[row.fingerprint]
        match = match or existing.read_before(row) or existing.find_same(record)
        if match is None and row.fingerprint not in self.choices.shown_as_new:
            match = self.corrections.corrected_paper(row, record)
            if match and differences.are_versions(record, match.record) and existing.deleted_match(record):
                match = None  # A publication is not corrected into its rejected preprint.
        if match and row.action == Action.DIFFERENT:
            row.candidate = match
            return None
        return match or existing.deleted_match(record)

    def _identical_received(self, row: PlanRow) -> Received | None:
        seen = self.existing.seen.get(row.fingerprint, ())
        return next((received for received in seen if received.source_id == row.source.id), seen[0] if seen else None)

    def _reason_to_skip(self, row: PlanRow, record: Record, paper: PlannedPaper | None) -> str:
        if row.reading.paper and paper is None:
            return "The paper that it is about has been deleted or merged since."
        if row.is_asked_for:
            return ""
        if paper and paper.tombstone:
            return f"An editor {paper.tombstone.reason} it on {paper.tombstone.day}. A preview can bring it back."
        condition = condition_met(row.source.rules.leave_out, record, self.members)
        return f"Left out, since {condition}." if condition else ""

    def _check_duplicate(self, row: PlanRow, record: Record) -> PlannedPaper | None:
        """Note on the row a paper that it may duplicate. Return that paper only if the editor says it is the same."""
        similar = None if row.candidate else self.existing.papers.find_similar(record)
        if similar is None:
            return None
        row.candidate, reason = similar
        if row.action is None:
            row.messages.append(f"It may be a duplicate of “{row.candidate.record.title}”, but {reason}.")
        return row.candidate if row.action == Action.SAME else None

    def _create(self, row: PlanRow, record: Record) -> PlannedPaper:
        condition = condition_met(row.source.rules.hide, record, self.members)
        if row.action == Action.HIDE or (condition and not row.is_asked_for):
            record = replace(record, hidden=True)
            row.messages.append(f"Hidden, since {condition}." if condition else "Hidden by an editor.")
        paper = PlannedPaper(self._with_topic_names(record), origins_of(record, GUESSED if row.pdf else row.source.id))
        paper.possible_duplicate = row.candidate if row.action != Action.DIFFERENT else None
        self._mark_received(row, paper)
        self.existing.papers.add(paper)
        return paper

    def _update(self, row: PlanRow, record: Record, paper: PlannedPaper) -> None:
        """Merge a record into its paper, unless the source gave this very record before and is not preferred now."""
        if row.action == Action.HIDE:
            self._hide(paper)
        # A service may give one record for two papers, which are then duplicates.
        seen = self.existing.seen.get(row.fingerprint, ())
        source_ids = {received.source_id for received in seen if row.reading.paper in (None, received.paper_id)}
        if row.source.id not in source_ids:
            self._mark_received(row, paper)
        if source_ids & {row.source.id, row.source.earlier_id} and not self.choices.prefer:
            return
        superseded = self.corrections.claim(row, paper)
        previous = self._previous_record(superseded, paper) if superseded else None
        if superseded and superseded.source_id == row.source.id:
            row.supersedes = superseded.pk
        # Only a paper's first row is preferred, since otherwise the last row would overwrite the others.
        prefer = (self.choices.prefer or _announces_publication(row, record, paper)) and paper not in self.first_rows
        offered = self.existing.without_echoes(paper, self._with_topic_names(record))
        current = paper.record
        if offered.hidden and not current.hidden:
            offered, withheld = without_private_values(offered, current)
            if withheld:
                labels = ", ".join(withheld)
                row.messages.append(f"It is marked as hidden, so the public paper does not take these: {labels}.")
        # As in a merge on the review page, the more formal of two forms that an editor calls one paper stands.
        if row.action == Action.SAME and formality(offered) > formality(current):
            by_hand = [name for name, origin in paper.origins.items() if origin == MANUAL]
            current, prefer = without_its_form(current, keeping=by_hand), True
        elif row.action == Action.SAME and formality(offered) < formality(current) and not prefer:
            offered = without_its_form(offered)
        merged = merge(current, paper.origins, offered, previous, row.source.id, prefer=prefer)
        row.held = merged.held
        if merged.disputed:
            row.messages.append(f"It differs from an earlier record in {', '.join(merged.disputed)}; that one stands.")
        if previous and (dropped := kept_though_dropped(previous, record, merged.record)):
            row.messages.append(f"It no longer gives these, but an empty value never erases: {', '.join(dropped)}.")
        if previous and previous.crossref == paper.record.crossref != record.crossref:
            merged.record = replace(merged.record, crossref=record.crossref)
        if merged.record is not paper.record:
            paper.record, paper.origins = merged.record, merged.origins
            self.changed[paper] = None
            self.existing.papers.add(paper)

    def _previous_record(self, superseded: Received, paper: PlannedPaper) -> Record | None:
        """Return what the source said before and may now correct or withdraw, or None if an editor merged it away."""
        if superseded.was_merged:
            return None
        previous = self._with_topic_names(record_from_json(superseded.record))
        # A public paper did not take a hidden entry's values, so it is the paper's own that the source now corrects.
        if previous.hidden and not paper.record.hidden:
            own = [name for name in PRIVATE_FIELDS if paper.origins.get(name) == superseded.source_id]
            previous = replace(previous, **{name: getattr(paper.record, name) for name in own})
        if not (previous.keywords or previous.links):
            return previous
        # A keyword or link that another source also gives cannot be withdrawn.
        others = Received.objects.filter(paper=superseded.paper_id).exclude(source=superseded.source_id)
        records = [self._with_topic_names(record_from_json(text)) for text in others.values_list("record", flat=True)]
        return replace(
            previous,
            keywords=tuple(word for word in previous.keywords if not any(word in other.keywords for other in records)),
            links=tuple(link for link in previous.links if not any(link in other.links for other in records)),
        )

    def _mark_received(self, row: PlanRow, paper: PlannedPaper) -> None:
        """Have the row's record saved as a Received: once for each source, and always for a new paper's first row."""
        creates_paper = paper.id is None and paper not in self.changed
        is_unsaved = creates_paper or (row.source.id, row.fingerprint) not in self.received
        row.must_be_saved = is_unsaved and row.record is not None  # An unreadable PDF has no record.
        self.received.add((row.source.id, row.fingerprint))
        if paper.id is None:
            self.changed[paper] = None

    def _with_topic_names(self, record: Record) -> Record:
        """Return the record with its topics' current names, so that a topic's old name does not count as a change."""
        if not record.keywords:
            return record
        names = current_names(record.keywords, self.topics)
        return record if names == record.keywords else replace(record, keywords=names)
