"""Giving papers the topics, projects, members and links that an editor's Rules call for."""

from collections import Counter, defaultdict

from django.utils.functional import cached_property
from msgspec.structs import replace

from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.record import Record
from catalog.models import Authorship, Paper
from catalog.store.bulk import where_in
from catalog.store.topics import current_names, known_topics
from catalog.store.updates import GUESSED, MANUAL

from .choices import Target
from .existing import ExistingPapers
from .matching import PlannedPaper
from .members import Members
from .merging import merge
from .plan import Plan, PlanRow
from .rules import additions
from .tag_names import project_ids


def has_new_tags(paper: PlannedPaper) -> bool:
    return bool(paper.new_projects or paper.new_credits or paper.new_category)


class Tagger:
    """The part of planning that adds to papers what the rules of their sources call for."""

    def __init__(self, plan: Plan, existing: ExistingPapers, members: Members) -> None:
        self._plan, self._existing, self._members = plan, existing, members
        self._unknown_members: Counter[str] = Counter()
        adding = set()
        for source in plan.sources:
            rules = source.rules
            if source.member or rules.mappings or rules.topic or rules.project or rules.base_url:
                adding.add(source)
        self._added = {
            row: additions(row.source, row.record, members) for row in plan.rows if row.record and row.source in adding
        }
        self._topics = known_topics(
            word for added in self._added.values() for word in (*added.topics, *added.dropped_keywords)
        )

    def tag(self, row: PlanRow, paper: PlannedPaper) -> bool:
        """Add the row's tags, links and credits to its paper, and tell whether the paper changes."""
        if row not in self._added:
            return False
        added, before = self._added[row], paper.record
        self._unknown_members.update(added.unknown_members)
        topics = current_names(added.topics, self._topics)
        offered = Record(title=before.title, status=before.status, keywords=topics, links=tuple(added.links))
        guesses = {name: origin for name, origin in paper.origins.items() if origin == GUESSED}  # A tag confirms none.
        certain = {name: origin for name, origin in paper.origins.items() if name not in guesses}
        merged = merge(before, certain, offered, None, row.source.id)
        paper.record, paper.origins = merged.record, {**guesses, **merged.origins}
        if added.dropped_keywords and paper.origins.get("keywords") != MANUAL:
            dropped = set(map(keyword_key, current_names(added.dropped_keywords, self._topics)))
            kept = tuple(word for word in paper.record.keywords if keyword_key(word) not in dropped)
            paper.record = paper.record if kept == paper.record.keywords else replace(paper.record, keywords=kept)
        if added.category and paper.origins.get("category") != MANUAL and paper.id not in self._with_category:
            paper.new_category = paper.new_category or added.category
        if paper.origins.get("projects") != MANUAL:
            present = self._related_ids["project_id"][paper.id]
            paper.new_projects |= {
                name for name in added.projects if self._projects.get(keyword_key(name)) not in present
            }
        if paper.origins.get("credits") != MANUAL:
            paper.new_credits |= set(added.members) - self._related_ids["author_id"][paper.id]
        return paper.record is not before or has_new_tags(paper)

    def notes(self) -> list[str]:
        notes = []
        if listed := _most_common(self._unknown_members):
            notes.append(f"These values name no single member, so nobody was credited for them: {listed}.")
        targets = {target for source in self._plan.sources for target in source.rules.mappings.values()}
        if Target.BY_VALUE not in targets and (listed := _most_common(self._new_projects())):  # Its table lists them.
            is_mixed = Target.MEMBERS_OR_PROJECTS in targets
            hint = " A value is taken for a person only if that person is already a member." if is_mixed else ""
            notes.append(f"New projects: {listed}.{hint}")
        return notes

    def _new_projects(self) -> Counter[str]:
        spellings: dict[str, str] = {}
        names = (name for paper in self._plan.papers if paper.new_projects for name in sorted(paper.new_projects))
        return Counter(
            spellings.setdefault(key, name) for name in names if (key := keyword_key(name)) not in self._projects
        )

    @cached_property
    def _projects(self) -> dict[str, int]:
        return project_ids()

    @cached_property
    def _with_category(self) -> set[int]:
        return set(Paper.objects.exclude(category=None).values_list("id", flat=True))

    @cached_property
    def _related_ids(self) -> dict[str, dict[int | None, set[int]]]:
        """Return the ids of the projects and authors that each existing paper has now, by column and paper id."""
        ids: dict[str, dict[int | None, set[int]]] = {"project_id": defaultdict(set), "author_id": defaultdict(set)}
        for column, rows in (("project_id", Paper.projects.through.objects), ("author_id", Authorship.objects)):
            for paper, other in where_in(rows.values_list("paper_id", column), "paper", self._existing.by_id):
                ids[column][paper].add(other)
        return ids


def _most_common(counts: Counter[str], shown: int = 20) -> str:
    listed = ", ".join(f"{name} ({count:,})" for name, count in counts.most_common(shown))
    return listed + (f" and {len(counts) - shown:,} more" if len(counts) > shown else "")
