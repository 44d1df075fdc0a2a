"""The forms of an import: what to read, and what to make of it."""

import codecs
from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.record import Status
from catalog.formats.reading import ImportTooLargeError, InputFile, refuse_oversize
from catalog.formats.table import READABLE
from catalog.importing.choices import NO_MEMBER, Action, Choices, Rules, Target
from catalog.importing.inputs import PASTED_TEXT
from catalog.importing.pasting import split_pasted
from catalog.importing.report import Report
from catalog.models import Author
from catalog.models.papers import PAPER_TYPES, STATUSES
from catalog.services.lookup import MAX_IDENTIFIERS

_TARGETS = [
    ("", "Keep it private"),
    (Target.TOPICS, "Topics"),
    (Target.PROJECTS, "Projects"),
    (Target.MEMBERS, "Credited members"),
    (Target.MEMBERS_OR_PROJECTS, "Members where they fit, else projects"),
]


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFilesField(forms.Field):
    """An empty file is not refused here: the preview names it beside the others."""

    widget = SeveralFilesInput


class UploadForm(forms.Form):
    files = SeveralFilesField(required=False)  # type: ignore[assignment]
    text = forms.CharField(label="Or paste", required=False, strip=False, widget=forms.Textarea({"rows": 3}))
    format = forms.ChoiceField(
        required=False, choices=[("", "Recognise it"), *((name, format_.label) for name, format_ in READABLE.items())]
    )
    encoding = forms.CharField(
        required=False, max_length=40, help_text="Only if accents come out wrong, such as cp1250."
    )

    def clean_encoding(self) -> str:
        encoding: str = self.cleaned_data["encoding"]
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise forms.ValidationError(f"There is no encoding called “{encoding}”.") from None

    def clean(self) -> None:
        uploads: list[UploadedFile[bytes]] = self.cleaned_data.get("files") or []
        text = self.cleaned_data.get("text", "")
        if not uploads and not text.strip() and not self.errors:
            raise forms.ValidationError("Choose a file, or paste some text.")
        try:
            refuse_oversize(sum(upload.size or 0 for upload in uploads) + len(text))
        except ImportTooLargeError as error:
            raise forms.ValidationError(str(error)) from None
        pasted = split_pasted(text)
        self.cleaned_data.update(text=pasted.entries, identifiers=pasted.identifiers)
        if len(pasted.identifiers) > MAX_IDENTIFIERS:
            raise forms.ValidationError(f"At most {MAX_IDENTIFIERS:,} identifiers are looked up at once.")

    def input_files(self) -> list[InputFile]:
        files = [InputFile(upload.name, upload.read()) for upload in self.cleaned_data["files"] or ()]
        text = self.cleaned_data["text"]
        return [*files, InputFile(PASTED_TEXT, text.encode())] if text.strip() else files


class ChoicesForm(forms.Form):
    """The rules of a preview. A record's own choice comes as `action-<its number>`."""

    leave_out = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    leave_out_keywords = forms.CharField(label="Leave out those with the keywords", required=False)
    hide = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    hide_keywords = forms.CharField(label="Hide those with the keywords", required=False)
    topic = forms.CharField(label="Give every paper the topic", required=False, max_length=200)
    project = forms.CharField(label="Put every paper in the project", required=False, max_length=200)
    member = forms.TypedChoiceField(label="Credit every paper to", required=False, coerce=int, empty_value=None)
    base_url = forms.URLField(
        label="Where relative links lead", required=False, help_text="For pdf = {paper.pdf}: the old site's folder."
    )
    prefer = forms.BooleanField(label="Where another source says otherwise, these files are right", required=False)
    hide_gone = forms.BooleanField(label="Hide these papers", required=False)

    def __init__(self, data: Any, report: Report, choices: Choices) -> None:
        self.current, self.shown_rules = choices, Rules.from_json(report.rules)
        rules = self.shown_rules
        initial = {name: getattr(rules, name) for name in ("topic", "project", "member", "base_url")}
        for name in ("leave_out", "hide"):
            keywords = [condition[8:] for condition in getattr(rules, name) if condition.startswith("keyword:")]
            initial |= {name: getattr(rules, name), f"{name}_keywords": ", ".join(keywords)}
        initial |= {f"map-{name}": target for name, target in rules.mappings.items()}
        super().__init__(data, initial=initial | {"prefer": choices.prefer, "hide_gone": choices.hide_gone})

        members = [(member.pk, str(member)) for member in Author.objects.filter(is_member=True).order_by("sort_name")]
        offered = {f"type:{row.get('type')}" for row in report.records} | {*rules.leave_out, *rules.hide}
        conditions = [(f"type:{name}", label) for name, label in PAPER_TYPES.items() if f"type:{name}" in offered]
        conditions += [(f"status:{name}", label) for name, label in STATUSES.items() if name != Status.PUBLISHED]
        conditions += [(NO_MEMBER, _("No member among the authors"))] if members or NO_MEMBER in offered else []
        for name, options in (("leave_out", conditions), ("hide", conditions), ("member", [("", "Nobody"), *members])):
            self.fields[name].choices = options  # type: ignore[attr-defined]
        self.unused = report.unused_fields
        for unused in self.unused:
            widget = forms.Select({"aria-label": f"Use {unused['name']} as"})
            self.fields[f"map-{unused['name']}"] = forms.ChoiceField(choices=_TARGETS, required=False, widget=widget)

    def mappings(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(unused, self[f"map-{unused['name']}"]) for unused in self.unused]

    def choices(self) -> Choices:
        data = self.cleaned_data
        mappings = self.shown_rules.mappings | {unused["name"]: data[f"map-{unused['name']}"] for unused in self.unused}
        rules = Rules(
            leave_out=self._conditions("leave_out"),
            hide=self._conditions("hide"),
            mappings={name: target for name, target in mappings.items() if target},
            **{name: data[name] for name in ("topic", "project", "member", "base_url")},
        )
        actions = dict(self.current.actions)
        for name, value in self.data.items():
            if name.startswith("action-") and name[7:].isascii() and name[7:].isdigit():
                actions.pop(int(name[7:]), None)
                actions |= {int(name[7:]): Action(value)} if value in tuple(Action) else {}
        # Untouched rules leave each file with those that it remembers.
        chosen = self.current.rules if rules == self.shown_rules else rules
        return replace(self.current, rules=chosen, actions=actions, prefer=data["prefer"], hide_gone=data["hide_gone"])

    def _conditions(self, name: str) -> list[str]:
        keywords = filter(None, map(str.strip, self.cleaned_data[f"{name}_keywords"].split(",")))
        return [*self.cleaned_data[name], *(f"keyword:{keyword}" for keyword in keywords)]
