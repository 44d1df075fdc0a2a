"""The steps from an empty catalogue to a published site, which the home page shows until all are done."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.conf import settings

from catalog.curation.papers import example_papers
from catalog.curation.review import KINDS
from catalog.models import Author, ChangeSet, Paper, SiteSettings, User
from catalog.store import dismissals
from catalog.store.writing import writing

_TICKED_OFF = "checklist"


class Step(NamedTuple):
    name: str
    title: str
    help_text: str
    page: str  # The name of the admin's page for it.
    permission: str
    is_evidently_done: Callable[[], bool]


def _has_own_papers() -> bool:
    return Paper.objects.count() > len(example_papers())


STEPS = (
    Step(
        "import",
        "Import your papers",
        "Drop in whatever files the group has.",
        "upload",
        "add_importjob",
        _has_own_papers,
    ),
    Step(
        "members",
        "Tick who is in the group",
        "Members stand out in every list, and get a page of their own.",
        "choose-members",
        "change_author",
        lambda: Author.objects.filter(is_member=True).exists(),
    ),
    Step(
        "review",
        "Review what needs a human",
        "Merge duplicates, and fill in missing years and DOIs.",
        "review",
        "change_paper",
        lambda: _has_own_papers() and not any(kind.first(1) for kind in reversed(KINDS.values())),
    ),
    Step(
        "identity",
        "Give the site the group's name",
        "Add a logo, a colour and a few words of introduction too.",
        "settings",
        "change_sitesettings",
        lambda: bool(SiteSettings.current().name),
    ),
    Step(
        "publish",
        "Publish it",
        "Put the site, or a list from it, where visitors find it.",
        "publish",
        "change_sitesettings",
        lambda: bool(settings.BASE_URL) and _has_own_papers(),
    ),
)


def checklist(user: User) -> list[tuple[Step, bool]]:
    """Return each step that the user may take, and whether it is done. Once all are, return none for good."""
    ticked_off = dismissals.dismissed(_TICKED_OFF)
    allowed = [step for step in STEPS if user.has_perm(f"catalog.{step.permission}")]
    steps = [(step, step.name in ticked_off or step.is_evidently_done()) for step in allowed]
    if not all(is_done for _step, is_done in steps):
        return steps
    if len(allowed) == len(STEPS) and any(step.name not in ticked_off for step in STEPS):
        _tick_off(STEPS, "Finished getting started", user)  # Otherwise the next finding would bring the list back.
    return []


def tick_off(step: Step, user: User) -> None:
    """Mark a step as done for good, and with it those that are evidently done now, so that they do not come back."""
    _tick_off([each for each in STEPS if each == step or each.is_evidently_done()], f"Ticked off “{step.title}”", user)


def _tick_off(steps: Iterable[Step], summary: str, user: User) -> None:
    with writing(ChangeSet.Kind.EDIT, summary, user) as writer:
        for step in steps:
            dismissals.dismiss(writer, _TICKED_OFF, step.name)
