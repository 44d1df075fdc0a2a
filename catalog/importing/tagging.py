"""Giving papers the topics, projects, members and links that an editor's Rules call for."""

from collections import Counter, defaultdict
from functools import cached_property

from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.record import Record
from catalog.models import Authorship, Paper, Project
from catalog.store.bulk import where_in
from catalog.store.topics import known_topics
from catalog.store.updates import MANUAL

from .known import Known
from .matching import Work
from .merging import merge
from .plan import Plan, Row
from .rules import Members, additions


def project_ids() -> dict[str, int]:
    """By the keyword key of anything that a file might call a project."""
    rows = Project.objects.order_by("-id").values_list("id", "grant_number", "slug", "name")
    return {keyword_key(label): id_ for id_, *labels in rows for label in labels if label}


class Tagger:
    def __init__(self, plan: Plan, known: Known, members: Members) -> None:
        self._known, self._members = known, members
        self._unknown_members: Counter[str] = Counter()
        self._added = {
            row: additions(rules, row.record, members)
            for row in plan.rows
            if row.record
            and any(((rules := row.source.rules).mappings, rules.topic, rules.project, rules.member, rules.base_url))
        }
        self._topics = known_topics(topic for added in self._added.values() for topic in added.topics)

    def tag(self, row: Row, work: Work) -> bool:
        """Whether there was anything to add."""
        if row not in self._added:
            return False
        added, before = self._added[row], work.record
        self._unknown_members.update(added.unknown_members)
        topics = tuple(self._topics.get(keyword_key(topic), (0, topic))[1] for topic in added.topics)
        offered = Record(title=before.title, status=before.status, keywords=topics, links=tuple(added.links))
        merged = merge(before, work.origins, offered, None, row.source.id)
        work.record, work.origins = merged.record, merged.origins
        if work.origins.get("projects") != MANUAL:
            present = self._ties["project_id"][work.id]
            work.new_projects |= {
                name for name in added.projects if self._projects.get(keyword_key(name)) not in present
            }
        if work.origins.get("credits") != MANUAL:
            work.new_credits |= set(added.members) - self._ties["author_id"][work.id]
        return bool(work.record is not before or work.new_projects or work.new_credits)

    def notes(self) -> list[str]:
        listed = ", ".join(f"{tag} ({count})" for tag, count in self._unknown_members.most_common(20))
        return [f"These values name no single member, so nobody was credited for them: {listed}."] if listed else []

    @cached_property
    def _projects(self) -> dict[str, int]:
        return project_ids()

    @cached_property
    def _ties(self) -> dict[str, dict[int | None, set[int]]]:
        """The projects and the people that each known paper has now."""
        ties: dict[str, dict[int | None, set[int]]] = {"project_id": defaultdict(set), "author_id": defaultdict(set)}
        for column, rows in (("project_id", Paper.projects.through.objects), ("author_id", Authorship.objects)):
            for paper, other in where_in(rows.values_list("paper_id", column), "paper", self._known.by_id):
                ties[column][paper].add(other)
        return ties
