"""The form of an import's preview. It saves only what the editor changed, so a stale page reverts no newer choice."""

import json
from copy import deepcopy
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any, Self

from django import forms
from django.core import signing
from django.http import QueryDict

from catalog.bibliography.folding import tidy
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.record import Status
from catalog.bibliography.record_json import fingerprint
from catalog.importing.choices import KEYWORDS, NO_MEMBER, PLAIN_CONDITIONS, Action, Choices, Meaning, Rules, Target
from catalog.importing.owners import parse_owner
from catalog.importing.report import Report
from catalog.models import Author, ImportJob
from catalog.models.papers import PAPER_TYPES, STATUSES

_SALT = "preview"
_KEYWORD = "keyword:"
_TARGETS = [
    ("", "Keep it private"),
    (Target.BY_VALUE, "Sort its values one by one"),
    (Target.TOPICS, "Topics"),
    (Target.PROJECTS, "Projects"),
    (Target.MEMBERS, "Credited members"),
    (Target.MEMBERS_OR_PROJECTS, "Members where they fit, else projects"),
]
_KEYWORD_TARGETS = [("", "Topics"), (Target.BY_VALUE, "Sort them one by one")]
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
        tables = report.guidance.get("tables", [])
        values = {table["field"]: {row["key"]: row["meaning"] for row in table["rows"]} for table in tables}
        return cls(plan, report.rules | {"values": values}, Choices.from_json(job.choices).to_json())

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
    pdfs_are_public = forms.BooleanField(label="Visitors may see these PDFs", required=False)
    new_members = forms.MultipleChoiceField(required=False)
    gone_to_hide = forms.TypedMultipleChoiceField(required=False, coerce=int)

    def __init__(self, data: QueryDict | None, job: ImportJob, report: Report) -> None:
        self.report = report
        try:
            self.shown = Shown(*signing.loads(data["shown"] if data else "", salt=_SALT))  # type: ignore[arg-type]
        except (KeyError, signing.BadSignature):
            self.shown = Shown.of(job, report)
        self.shown_choices = choices = Choices.from_json(self.shown.choices)
        rules = Rules.from_json(self.shown.rules).changed(choices.rules)
        super().__init__(data and _with_advice_taken(data), initial=asdict(choices) | asdict(rules))
        self._add_conditions(rules)
        self._set_choices("gone_to_hide", [(paper["paper"], "") for paper in report.gone])
        slugs = [*choices.new_members, *(person["slug"] for person in report.guidance.get("people", []))]
        self._set_choices("new_members", [(slug, "") for slug in slugs])
        for name in (field["name"] for field in self._mappable):
            widget = forms.Select({"aria-label": f"Use {name} as"})
            targets = _KEYWORD_TARGETS if name == KEYWORDS else _TARGETS
            self.fields[f"map-{name}"] = forms.ChoiceField(choices=targets, required=False, widget=widget)
            self.initial[f"map-{name}"] = rules.mappings.get(name, "")
        for table in report.guidance.get("tables", []):
            for row in table["rows"]:
                name = _value_field_name(table, row)
                self.initial[name] = shown = rules.values.get(table["field"], {}).get(row["key"], row["meaning"])
                self.fields[name] = forms.ChoiceField(label=row["label"], choices=_meanings(row, shown), required=False)
        for number, question in enumerate(report.questions):
            self.fields[f"copy-{number}"] = forms.ChoiceField(
                choices=_ANSWERS, required=False, widget=forms.RadioSelect
            )
            self.initial[f"copy-{number}"] = {True: "yes", False: "no", None: ""}[choices.is_copy.get(question["file"])]
        for number, asked in enumerate(report.owners):
            self.fields[f"owner-{number}"] = forms.CharField(
                label="The owner's name", required=False, max_length=200, validators=[_validate_owner]
            )
            self.initial[f"owner-{number}"] = choices.owners.get(asked["source"], asked["name"])

    def _add_conditions(self, rules: Rules) -> None:
        members = [(member.slug, str(member)) for member in Author.objects.filter(is_member=True).order_by("sort_name")]
        self._set_choices("member", [("", "Nobody"), *members])
        offered = {f"type:{row.get('type')}" for row in self.report.records} | {*rules.leave_out, *rules.hide}
        conditions: list[tuple[str, Any]] = [
            (f"type:{name}", label) for name, label in PAPER_TYPES.items() if f"type:{name}" in offered
        ]
        conditions += [(f"status:{name}", label) for name, label in STATUSES.items() if name != Status.PUBLISHED]
        has_members = members or self.shown_choices.new_members or NO_MEMBER in offered
        plain = PLAIN_CONDITIONS.items()
        conditions += [(name, words.capitalize()) for name, words in plain if has_members or name != NO_MEMBER]
        for name in ("leave_out", "hide"):
            self._set_choices(name, conditions)
            chosen = getattr(rules, name)
            self.initial[name] = [rule for rule in chosen if not rule.startswith(_KEYWORD)]
            keywords = [rule.removeprefix(_KEYWORD) for rule in chosen if rule.startswith(_KEYWORD)]
            self.initial[f"{name}_keywords"] = ", ".join(keywords)

    def _set_choices(self, name: str, options: list[Any]) -> None:
        self.fields[name].choices = options  # type: ignore[attr-defined]

    @property
    def _mappable(self) -> list[dict[str, Any]]:
        """Return the fields whose values a rule can use: the keywords, and those that Pubshelf does not know."""
        keywords = {"name": KEYWORDS, "count": self.report.guidance.get("keywords"), "example": ""}
        unknown = [field for field in self.report.unused_fields if field["name"] != KEYWORDS]
        return [keywords, *unknown] if keywords["count"] else unknown

    def mappings(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(field, self[f"map-{field['name']}"]) for field in self._mappable]

    def value_tables(self) -> list[tuple[dict[str, Any], list[tuple[dict[str, Any], forms.BoundField]]]]:
        tables = self.report.guidance.get("tables", [])
        return [(table, [(row, self[_value_field_name(table, row)]) for row in table["rows"]]) for table in tables]

    def questions(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(question, self[f"copy-{number}"]) for number, question in enumerate(self.report.questions)]

    def owners(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(asked, self[f"owner-{number}"]) for number, asked in enumerate(self.report.owners)]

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
        for name in changes.keys() & {"prefer", "hide_gone", "gone_to_hide", "pdfs_are_public"}:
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
        for table, rows in self.value_tables():
            if changed := {row["key"]: changes[field.name] for row, field in rows if changes.get(field.name)}:
                choices.rules.setdefault("values", {}).setdefault(table["field"], {}).update(changed)
        if (
            "new_members" in changes
        ):  # Another page's ticks stay, and so do those of people whom this one does not list.
            listed = {person["slug"] for person in self.report.guidance.get("people", [])}
            unticked = listed.intersection(self.shown_choices.new_members).difference(changes["new_members"])
            choices.new_members = sorted({*choices.new_members, *changes["new_members"]} - unticked)
        for question, field in self.questions():
            if changes.get(field.name):
                choices.is_copy[question["file"]] = changes[field.name] == "yes"
        choices.owners |= {
            asked["source"]: changes[field.name] for asked, field in self.owners() if field.name in changes
        }
        for number in range(len(self.report.records)):
            sent = self.data.get(f"action-{number}")
            if sent is not None and sent != self.shown_choices.actions.get(number, ""):
                choices.actions.pop(number, None)
                choices.actions |= {number: Action(sent)} if sent in tuple(Action) else {}
        return self._with_papers_of_pdfs(choices)

    def _with_papers_of_pdfs(self, choices: Choices) -> Choices:
        """Put into the choices what the editor has typed as the paper of a PDF. It is sent as `paper-<digest>`."""
        for digest in (row["pdf"] for row in self.report.records if "pdf" in row):
            sent = self.data.get(f"paper-{digest}")
            if sent is not None and (named := tidy(sent)[:500]) != self.shown_choices.papers_of_pdfs.get(digest, ""):
                choices.papers_of_pdfs.pop(digest, None)
                choices.papers_of_pdfs |= {digest: named} if named else {}
        return choices

    def _changes(self) -> dict[str, Any]:
        # Browsers omit unticked checkboxes, so a missing field counts as changed if the whole form was sent.
        sent = [name for name in self.changed_data if name in self.data or "shown" in self.data]
        return {name: self.cleaned_data[name] for name in sent if name not in self.errors}


def _validate_owner(text: str) -> None:
    try:
        parse_owner(text)
    except BadValueError as error:
        raise forms.ValidationError(str(error)) from None


def _with_advice_taken(data: QueryDict) -> QueryDict:
    """Return the form's data with a pressed `keep` or `sort` button turned into the rule that it stands for."""
    data = data.copy()
    if condition := data.get("keep"):
        data.setlist("leave_out", [other for other in data.getlist("leave_out") if other != condition])
    if name := data.get("sort"):
        data[f"map-{name}"] = Target.BY_VALUE
    return data


def _value_field_name(table: dict[str, Any], row: dict[str, Any]) -> str:
    """Return a form field's name that stays the same when the table changes, and that any value can have."""
    return "value-" + fingerprint(f"{table['field']} {row['key']}")[:12]


def _meanings(row: dict[str, Any], shown: str) -> dict[str, str]:
    """Return the labels of what a value can stand for. The one that the page showed is always among them."""
    members = {f"{Meaning.MEMBER}:{slug}": f"Member: {name}" for slug, name in row["people"]}
    others = {
        Meaning.PROJECT.value: "Project",
        Meaning.TOPIC.value: "Topic",
        Meaning.CATEGORY.value: f"Category: {row['category']}",
        Meaning.NOTHING.value: "Nothing",
    }
    return {shown: "Member"} | members | others if shown not in members | others else members | others
