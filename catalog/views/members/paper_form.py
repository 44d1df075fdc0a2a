"""The short form of a member's paper. It gives a PaperChange, and saves nothing itself."""

import dataclasses
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from catalog.admin.paper_fields import AbstractField, BylineField, DateField, TitleField, TypedByline, TypedField
from catalog.bibliography.folding import tidy, without_controls
from catalog.bibliography.identifiers import find_doi, parse_arxiv_id
from catalog.bibliography.limits import MAX_VALUE_CHARS
from catalog.bibliography.links import MAX_URL_CHARS, Link, LinkKind, clean_web_url
from catalog.bibliography.pages import normalise_pages
from catalog.bibliography.record import PaperType, Record, Status
from catalog.bibliography.wording import value_text
from catalog.members.changes import FieldChanges, PaperChange, values_of
from catalog.members.matching import find_match
from catalog.members.ownership import owns, position_in
from catalog.members.papers import as_member_sees, pdf_key
from catalog.models import Author, Paper
from catalog.models.papers import LINK_KINDS, PAPER_TYPES, STATUSES

from .forms import PdfForm

_LINKS = (LinkKind.WEB, LinkKind.CODE, LinkKind.DATA, LinkKind.SLIDES, LinkKind.VIDEO)
_LINES = {
    "container": _("Journal or conference"),
    "doi": _("DOI"),
    "volume": _("Volume"),
    "number": _("Issue"),
    "pages": _("Pages"),
    "arxiv": _("arXiv id"),
    "publisher": _("Publisher"),
    "institution": _("University or institute"),
    "award": _("Award"),
    "synopsis": _("One-sentence summary"),
}
_MORE = ("abstract", "synopsis", "arxiv", "publisher", "institution", "award", *(f"link_{kind}" for kind in _LINKS))
FIELD_LABELS = _LINES | {
    "title": _("Title"),
    "authors": _("Authors"),
    "type": _("Type"),
    "status": _("Status"),
    "date": _("Year or date"),
    "abstract": _("Abstract"),
}
ANOTHER_PAPER = "another"


class PaperForm(PdfForm):
    """Shows `draft.after`. `paper` is the member's paper that it changes, or None for a new one."""

    title = TitleField(widget=forms.Textarea({"rows": 2}))
    authors = BylineField(required=False, widget=forms.Textarea({"rows": 4}), help_text=_("One to a line, in order."))
    type = forms.ChoiceField(choices=PAPER_TYPES)
    status = forms.ChoiceField(choices=STATUSES)
    date = DateField(required=False)
    abstract = AbstractField(required=False, widget=forms.Textarea({"rows": 6}))
    public_pdfs = forms.MultipleChoiceField(
        label=_("The PDFs that may be public"), required=False, widget=forms.CheckboxSelectMultiple
    )
    is_unnamed = forms.BooleanField(
        label=_("I am an author, though the list does not name me"), required=False, widget=forms.HiddenInput
    )
    same_as = forms.CharField(label=_("Is this a paper that you have already?"), required=False)

    def __init__(self, member: Author, paper: Paper | None, draft: PaperChange, *sent: Any) -> None:
        super().__init__(*sent)
        self.member, self.paper, self.draft = member, paper, draft
        self.twin: Paper | None = None  # A paper of the member's that a new one may be.
        attached = list(paper.attachments.order_by("name")) if paper else []
        self.pdfs = {pdf_key(pdf): pdf for pdf in attached}
        public = {pdf_key(pdf) for pdf in attached if not pdf.is_hidden}  # A merged paper may have one file twice.
        self.public_before = {key: key in public for key in self.pdfs}
        self.replaces: int | None = None  # The id of the contribution that this one takes the place of.
        if shown := self.remembered():
            self.draft, self.replaces = PaperChange.from_json(shown["draft"]), shown["replaces"]
            self.public_before = shown["public_before"]
        self._add_fields()
        self._fill(self.draft)
        if not self.is_bound and paper is None and draft.after.title:
            self._ask_about_twin(draft.after)

    def _add_fields(self) -> None:
        for name in _LINES:
            self.fields[name] = forms.CharField(required=False, max_length=MAX_VALUE_CHARS)
        for name, label in FIELD_LABELS.items():
            self.fields[name].label = label
        for kind in _LINKS:
            self.fields[f"link_{kind}"] = forms.CharField(
                label=LINK_KINDS[kind],
                required=False,
                max_length=MAX_URL_CHARS,
                widget=forms.TextInput({"inputmode": "url", "placeholder": "https://"}),
            )
        self.fields["public_pdfs"].choices = {key: pdf.label or str(pdf) for key, pdf in self.pdfs.items()}  # type: ignore[attr-defined]
        if self.data.get("is_unnamed"):
            self.fields["is_unnamed"].widget = forms.CheckboxInput()

    def _fill(self, draft: PaperChange) -> None:
        for name, value in values_of(draft.after).items():
            if isinstance(field := self.fields.get(name), TypedField):
                self.initial[name] = field.show(TypedByline(value, {}) if name == "authors" else value)
            else:
                self.initial[name] = value
        self.initial.update({f"link_{kind}": _first_url(draft.after, kind) for kind in _LINKS})
        self.initial["is_pdf_public"] = draft.is_pdf_public
        self.initial["public_pdfs"] = [
            key for key, public in (self.public_before | draft.public_pdfs).items() if public
        ]
        self.remember_draft()

    def remember_draft(self) -> None:
        self.remember({"draft": self.draft.to_json(), "replaces": self.replaces, "public_before": self.public_before})

    def more_fields(self) -> list[forms.BoundField]:
        """Return the fields that the page folds away."""
        return [self[name] for name in _MORE]

    def has_errors_among_more(self) -> bool:
        return any(name in self.errors for name in _MORE)

    def news(self) -> list[str]:
        """Return the names of the fields that differ from the stored paper before the member has typed anything."""
        return list(self.draft.fields.wanted) if self.paper else []

    def clean(self) -> None:
        data, shown = self.cleaned_data, self.draft.after
        parsers = {"doi": find_doi, "arxiv": parse_arxiv_id, "pages": normalise_pages}
        complaints = {
            "doi": gettext("A DOI starts with 10., as in 10.1007/b137245."),
            "arxiv": gettext("An arXiv id looks like 2401.01234."),
        }
        for name in [name for name in _LINES if name in data and data[name] != getattr(shown, name)]:
            typed = tidy(without_controls(data[name]))
            data[name] = parsers[name](typed) if typed and name in parsers else typed
            if typed and not data[name] and name in complaints:
                self.add_error(name, complaints[name])
        for name in [f"link_{kind}" for kind in _LINKS if data.get(f"link_{kind}")]:
            data[name] = clean_web_url(data[name])
            if not data[name]:
                self.add_error(name, gettext("A link must start with http:// or https://."))

    def change(self) -> PaperChange:
        """Return what the valid form asks for."""
        data, shown = self.cleaned_data, self.draft.after
        record = replace(
            shown,
            **{name: data[name] for name in (*_LINES, "title", "date", "abstract")},
            authors=data["authors"].byline,
            type=PaperType(data["type"]),
            status=Status(data["status"]),
            links=self._links(),
        )
        if record.container != shown.container:
            record = replace(record, container_is_derived=False)
        typed = {*self.draft.typed, *FieldChanges(values_of(shown), values_of(record)).wanted}
        ticked = set(data["public_pdfs"])
        public = {key: not was for key, was in self.public_before.items() if (key in ticked) != was}
        return dataclasses.replace(
            self.draft, after=record, typed=sorted(typed), is_pdf_public=data["is_pdf_public"], public_pdfs=public
        )

    def _links(self) -> tuple[Link, ...]:
        """Return the draft's links, with the first of each kind as it was typed."""
        links = list(self.draft.after.links)
        for kind in _LINKS:
            old, new = Link(kind, _first_url(self.draft.after, kind)), Link(kind, self.cleaned_data[f"link_{kind}"])
            links = [new if link == old else link for link in links] if old.url else [*links, new]
        return tuple(dict.fromkeys(link for link in links if link.url))

    def is_ready(self) -> bool:
        """Tell whether the form is valid and leaves nothing to ask. If not, its errors say what is missing."""
        if not self.is_valid():
            return False
        change = self.change()
        if self.paper:
            self._check_overtaken(self.paper, change)
        elif self._ask_about_twin(change.after) and self.data.get("same_as") not in (ANOTHER_PAPER, self._twin_slug):
            self.add_error("same_as", gettext("Choose one of the two."))
        elif not (self.is_twin or self.data.get("is_unnamed")):
            self._check_named(change.after)
        return not self.errors

    @property
    def _twin_slug(self) -> str:
        return self.twin.slug if self.twin else ""

    @property
    def is_twin(self) -> bool:
        """Whether the member has said that the new paper is one that they have already."""
        return self.twin is not None and self.data.get("same_as") == self.twin.slug

    def _ask_about_twin(self, record: Record) -> bool:
        match = find_match(record, self.member)
        paper = match.same or match.similar
        if paper is None or not owns(self.member, paper.pk):
            return False
        self.twin = paper
        same = gettext("Yes: update “%(title)s” (%(year)s)") % {
            "title": paper,
            "year": paper.year or gettext("Undated"),
        }
        choices = {paper.slug: same, ANOTHER_PAPER: gettext("No, it is another paper")}
        self.fields["same_as"].widget = forms.RadioSelect(choices=choices.items())
        return True

    def _check_named(self, record: Record) -> None:
        if position_in(record.creators, self.member) is None:
            self.fields["is_unnamed"].widget = forms.CheckboxInput()
            message = gettext("None of these names is yours, %(name)s. Add it, or tick the box below.")
            self.add_error("authors", message % {"name": self.member})

    def _check_overtaken(self, paper: Paper, change: PaperChange) -> None:
        stored = values_of(as_member_sees(paper))
        overtaken = {name: stored[name] for name in change.fields.overtaken(stored)}
        for name, value in overtaken.items():
            self.report_overtaken(name, value_text(value))
        self.draft = dataclasses.replace(self.draft, before=replace(self.draft.before, **overtaken))
        self.remember_draft()


def _first_url(record: Record, kind: LinkKind) -> str:
    return next((link.url for link in record.links if link.kind == kind), "")
