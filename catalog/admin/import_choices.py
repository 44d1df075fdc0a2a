"""The form of an import's preview. It saves only what the editor changed, so a stale page reverts no newer choice."""

import json
from copy import deepcopy
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any, Self

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.record import Status
from catalog.bibliography.record_json import fingerprint
from catalog.importing.choices import NO_MEMBER, Action, Choices, Rules, Target
from catalog.importing.report import Report
from catalog.models import Author, ImportJob
from catalog.models.papers import PAPER_TYPES, STATUSES

_SALT = "preview"
_KEYWORD = "keyword:"
_TARGETS = [
    ("", "Keep it private"),
    (Target.TOPICS, "Topics"),
    (Target.PROJECTS, "Projects"),
    (Target.MEMBERS, "Credited members"),
    (Target.MEMBERS_OR_PROJECTS, "Members where they fit, else projects"),
]
_ANSWERS = [("yes", "It is a later copy: use those rules"), ("no", "It is another list: do not")]


@dataclass(frozen=True, slots=True)
class Shown:
    """The state that a preview page shows. It is signed into the page, and comes back with the form."""

    plan: str  # A fingerprint that tells this plan from the job's other plans.
    rules: dict[str, Any]
    choices: dict[str, Any]

    @classmethod
    def of(cls, job: ImportJob, report: Report) -> Self:
        plan = fingerprint(json.dumps([job.planned_state, report.counts, report.choices], sort_keys=True))
        return cls(plan, report.rules, Choices.from_json(job.choices).to_json())

    def signed(self) -> str:
        return signing.dumps(astuple(self), salt=_SALT, compress=True)


class ChoicesForm(forms.Form):
    """The editor's choices for an import. The choice for a single record is sent as `action-<record number>`."""

    leave_out = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    leave_out_keywords = forms.CharField(label="Leave out those with the keywords", required=False)
    hide = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    hide_keywords = forms.CharField(label="Hide those with the keywords", required=False)
    topic = forms.CharField(label="Give every paper the topic", required=False, max_length=200)
    project = forms.CharField(label="Put every paper in the project", required=False, max_length=200)
    member = forms.ChoiceField(label="Credit every paper to", required=False)
    base_url = forms.URLField(
        label="Where relative links lead", required=False, help_text="For pdf = {paper.pdf}: the old site's folder."
    )
    prefer = forms.BooleanField(label="Where another source says otherwise, these files are right", required=False)
    hide_gone = forms.BooleanField(label="Hide them all", required=False)
    gone_to_hide = forms.TypedMultipleChoiceField(required=False, coerce=int)

    def __init__(self, data: QueryDict | None, job: ImportJob, report: Report) -> None:
        self.report = report
        try:
            self.shown = Shown(*signing.loads(data["shown"] if data else "", salt=_SALT))  # type: ignore[arg-type]
        except (KeyError, signing.BadSignature):
            self.shown = Shown.of(job, report)
        self.shown_choices = choices = Choices.from_json(self.shown.choices)
        rules = Rules.from_json(self.shown.rules).changed(choices.rules)
        super().__init__(data, initial=asdict(choices) | asdict(rules))
        self._add_conditions(rules)
        self._set_choices("gone_to_hide", [(paper["paper"], "") for paper in report.gone])
        for unused in report.unused_fields:
            name = unused["name"]
            widget = forms.Select({"aria-label": f"Use {name} as"})
            self.fields[f"map-{name}"] = forms.ChoiceField(choices=_TARGETS, required=False, widget=widget)
            self.initial[f"map-{name}"] = rules.mappings.get(name, "")
        for number, question in enumerate(report.questions):
            self.fields[f"copy-{number}"] = forms.ChoiceField(
                choices=_ANSWERS, required=False, widget=forms.RadioSelect
            )
            self.initial[f"copy-{number}"] = {True: "yes", False: "no", None: ""}[choices.is_copy.get(question["file"])]

    def _add_conditions(self, rules: Rules) -> None:
        members = [(member.slug, str(member)) for member in Author.objects.filter(is_member=True).order_by("sort_name")]
        self._set_choices("member", [("", "Nobody"), *members])
        offered = {f"type:{row.get('type')}" for row in self.report.records} | {*rules.leave_out, *rules.hide}
        conditions = [(f"type:{name}", label) for name, label in PAPER_TYPES.items() if f"type:{name}" in offered]
        conditions += [(f"status:{name}", label) for name, label in STATUSES.items() if name != Status.PUBLISHED]
        conditions += [(NO_MEMBER, _("No member among the authors"))] if members or NO_MEMBER in offered else []
        for name in ("leave_out", "hide"):
            self._set_choices(name, conditions)
            chosen = getattr(rules, name)
            self.initial[name] = [rule for rule in chosen if not rule.startswith(_KEYWORD)]
            keywords = [rule.removeprefix(_KEYWORD) for rule in chosen if rule.startswith(_KEYWORD)]
            self.initial[f"{name}_keywords"] = ", ".join(keywords)

    def _set_choices(self, name: str, options: list[Any]) -> None:
        self.fields[name].choices = options  # type: ignore[attr-defined]

    def mappings(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(unused, self[f"map-{unused['name']}"]) for unused in self.report.unused_fields]

    def questions(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(question, self[f"copy-{number}"]) for number, question in enumerate(self.report.questions)]

    def show_mistakes_of(self, sent: "ChoicesForm") -> None:
        """Copy the invalid values of a submitted form into this one, with their error messages."""
        for name in sent.errors.keys() & self.fields.keys():
            self.initial[name], self.errors[name] = sent[name].data, sent.errors[name]

    def shown_afterwards(self) -> Shown:
        """Return what the page shows now that the editor has changed it."""
        return replace(self.shown, choices=self.change(self.shown_choices).to_json())

    def rows_chosen_elsewhere(self, stored: Choices) -> list[str]:
        """Return the titles of the rows on which this page overrules a choice that it did not show."""
        actions = self.change(stored).actions
        unseen = {
            number for number, action in stored.actions.items() if self.shown_choices.actions.get(number) != action
        }
        return [self.report.records[n].get("title", "") for n in sorted(unseen) if actions.get(n) != stored.actions[n]]

    def change(self, choices: Choices) -> Choices:
        """Return a copy of the choices with the valid changes that the editor made on the page."""
        choices, changes = deepcopy(choices), self._changes()
        for name in changes.keys() & {"prefer", "hide_gone", "gone_to_hide"}:
            setattr(choices, name, changes[name])
        choices.rules |= {name: changes[name] for name in changes.keys() & {"topic", "project", "member", "base_url"}}
        for name in ("leave_out", "hide"):
            if changes.keys() & {name, f"{name}_keywords"}:
                keywords = changes.get(f"{name}_keywords", self.initial[f"{name}_keywords"]).split(",")
                ticked = changes.get(name, self.initial[name])
                choices.rules[name] = [*ticked, *(_KEYWORD + word.strip() for word in keywords if word.strip())]
        for unused, field in self.mappings():
            if field.name in changes:
                choices.rules.setdefault("mappings", {})[unused["name"]] = changes[field.name]
        for question, field in self.questions():
            if changes.get(field.name):
                choices.is_copy[question["file"]] = changes[field.name] == "yes"
        for number in range(len(self.report.records)):
            sent = self.data.get(f"action-{number}")
            if sent is not None and sent != self.shown_choices.actions.get(number, ""):
                choices.actions.pop(number, None)
                choices.actions |= {number: Action(sent)} if sent in tuple(Action) else {}
        return choices

    def _changes(self) -> dict[str, Any]:
        # Browsers omit unticked checkboxes, so a missing field counts as changed if the whole form was sent.
        sent = [name for name in self.changed_data if name in self.data or "shown" in self.data]
        return {name: self.cleaned_data[name] for name in sent if name not in self.errors}
