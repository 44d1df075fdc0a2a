"""The page of a member's own profile, photo and selection."""

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language_info, gettext
from django.utils.translation import gettext_lazy as _

from catalog.admin.profile_fields import DblpField, LinksField, OrcidField
from catalog.admin.uploads import PictureField
from catalog.bibliography.folding import without_controls
from catalog.browsing.lookups import by_slug
from catalog.members.changes import FieldChanges
from catalog.members.contributing import changes_wait, no_other_writer, submit
from catalog.members.ownership import own_papers
from catalog.members.profiles import IDENTIFIERS, profile_of, translated_fields
from catalog.models import Author, Contribution
from catalog.store.pictures import store_picture

from .access import account_of, member_page, render_member_page, say_what_happened
from .forms import MemberForm, PhotoInput, joined_notes

MAX_BIO_CHARS = 10_000


class ProfileForm(MemberForm):
    role = forms.CharField(label=_("Role"), required=False, max_length=100, help_text=_("Such as “PhD student”."))
    bio = forms.CharField(
        label=_("About you"),
        required=False,
        max_length=MAX_BIO_CHARS,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("Markdown works here: *italics*, **bold**, [links](https://example.org) and lists."),
    )
    photo = PictureField("photos", label=_("Photo"), widget=PhotoInput)
    homepage = forms.URLField(label=_("Home page"), required=False, max_length=200, widget=forms.TextInput)
    links = LinksField(
        label=_("Other links"),
        required=False,
        max_length=MAX_BIO_CHARS,
        help_text=_("One to a line: a label, and then the address."),
    )
    orcid = OrcidField(label=_("ORCID iD"), required=False)
    dblp_pid = DblpField(label=_("dblp pid"), required=False)
    selection = forms.MultipleChoiceField(
        label=_("Selected papers"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "scrolling"}),
        help_text=_("Your public page opens with these."),
    )

    def __init__(self, member: Author, waiting: dict[str, Any], *sent: Any) -> None:
        """Show a member's profile with the values that they have `waiting` for an editor."""
        super().__init__(*sent)
        stored = profile_of(member)
        shown = self.remembered()
        self.member = member
        self.waiting = {name: value for name, value in waiting.items() if name in stored}
        self.draft = FieldChanges.from_json(shown) if shown else FieldChanges(stored, stored | self.waiting)
        for name, (field, code) in translated_fields().items():
            self.fields[name] = deepcopy(self.fields[field])
            names = {"field": self.fields[field].label, "language": get_language_info(code)["name_translated"]}
            self.fields[name].label, self.fields[name].help_text = gettext("%(field)s (%(language)s)") % names, ""
        self.remember(self.draft.to_json())
        papers = own_papers(member).order_by("-sort_date", "id").only("slug", "title_text", "year")
        selected = by_slug(papers, slugs := self.draft.after["selection"])
        self.selected = list(dict.fromkeys(selected[slug].slug for slug in slugs if slug in selected))
        labels = {paper.slug: f"{paper} ({paper.year})" if paper.year else str(paper) for paper in papers}
        self.fields["selection"].choices = {slug: labels[slug] for slug in self.selected} | labels  # type: ignore[attr-defined]
        self.initial.update(self.draft.after, selection=self.selected)

    @property
    def is_outdated(self) -> bool:
        """Whether another tab has sent values since this form was opened."""
        shown = self.draft.after
        return any(name in shown and shown[name] != value for name, value in self.waiting.items())

    def translations(self) -> list[forms.BoundField]:
        return [self[name] for name in translated_fields()]

    def changes(self) -> FieldChanges:
        """Return what the valid form asks for. This stores a new photo's file."""
        data, after = self.cleaned_data, {**self.draft.after, **self.waiting}
        for name in after.keys() & self.changed_data:
            is_text = isinstance(data[name], str)
            after[name] = "\n".join(map(without_controls, data[name].splitlines())) if is_text else data[name]
        if not isinstance(after["photo"], str):
            after["photo"] = store_picture(data["photo"], "photos") if data["photo"] else ""
        return FieldChanges(self.draft.before, after)

    def is_ready(self) -> bool:
        """Tell whether the form is valid, and would overwrite nothing that was saved while it was open."""
        if not self.is_valid():
            return False
        self.member.refresh_from_db()
        stored = profile_of(self.member)
        overtaken = {name: stored[name] for name in self.changes().overtaken(stored)}
        for name, value in overtaken.items():
            self.report_overtaken(
                name, "…" if name in ("photo", "selection") else self.fields[name].prepare_value(value)
            )
        self.remember(FieldChanges({**self.draft.before, **overtaken}, self.draft.after).to_json())
        return not overtaken


@member_page
def profile(request: HttpRequest, member: Author) -> HttpResponse:
    account = account_of(request)
    earlier = account.contributions.waiting().filter(kind=Contribution.Kind.PROFILE)
    waiting = {name: value for each in earlier for name, value in FieldChanges.from_json(each.values).wanted.items()}
    earlier_note = " ".join(each.note for each in earlier).strip()
    if request.method != "POST":
        form = ProfileForm(member, waiting)
        form.initial["note_to_editors"] = earlier_note
    else:
        with no_other_writer():
            form = ProfileForm(member, waiting, request.POST, request.FILES)
            if form.is_ready():
                note = form.cleaned_data["note_to_editors"]
                earlier.delete()
                _save(request, member, form.changes(), joined_notes(earlier_note, note) if form.is_outdated else note)
                return redirect("member-home")
    return render_member_page(request, "profile", form=form, member=member, waits=changes_wait(account))


def _save(request: HttpRequest, member: Author, changes: FieldChanges, note: str) -> None:
    """Submit the changes. Identifiers always wait, so they go by themselves where the rest need not."""
    account, wanted = account_of(request), changes.wanted
    if not wanted:
        messages.info(request, gettext("Nothing was changed."))
    later = {name: value for name, value in wanted.items() if name in IDENTIFIERS or changes_wait(account)}
    for part in filter(None, ({name: value for name, value in wanted.items() if name not in later}, later)):
        values = FieldChanges({name: changes.before[name] for name in part}, part).to_json()
        contribution = Contribution(kind=Contribution.Kind.PROFILE, user=account, values=values, note=note)
        is_done = submit(contribution, member)
        if not is_done and len(part) < len(wanted):
            messages.info(request, gettext("Your ORCID iD or dblp pid changes once an editor has confirmed it."))
        else:
            say_what_happened(request, is_done=is_done)
