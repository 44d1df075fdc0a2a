"""The rows of links and PDFs on a paper's form."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from catalog.bibliography.limits import MAX_PDF_BYTES
from catalog.bibliography.links import Link, LinkKind, clean_web_url
from catalog.formats.pdf.files import has_pdf_header
from catalog.models import Attachment, Paper, PaperLink
from catalog.store.pdfs import free_names

from .uploads import KeepingFileInput
from .versioned import RebasingForm


class PartOfPaper(admin.TabularInline[Any, Paper]):
    """An inline that anyone who may change the paper may edit."""

    def get_extra(self, request: HttpRequest, obj: Paper | None = None, **kwargs: Any) -> int:
        """Offer one empty row if the paper has none."""
        return 0 if obj and self.model._default_manager.filter(paper=obj).exists() else 1

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("catalog.change_paper")

    has_add_permission = has_delete_permission = has_change_permission


class LinkForm(forms.ModelForm[PaperLink]):
    # The admin puts its own checkbox only on rows with an id, so a redisplayed form would lack it.
    DELETE = forms.BooleanField(label="Delete?", required=False)
    link_shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["link_shown"] = f"{self.instance.kind} {self.instance.url}"

    def has_changed(self) -> bool:
        """Treat a row that is marked for deletion as unchanged, so that it is not validated."""
        return not self["DELETE"].data and super().has_changed()

    def clean_url(self) -> str:
        if address := clean_web_url(self.cleaned_data["url"]):
            return address
        raise forms.ValidationError("A link must start with http:// or https://.")


class LinkFormSet(forms.BaseInlineFormSet[PaperLink, Paper, Any]):
    """A paper's links. It ignores the submitted ids, since links are saved as one list and get new ids each time."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.is_bound and self.instance.pk:
            self._merge_concurrent_edits()

    def _merge_concurrent_edits(self) -> None:
        """Mark untouched rows for deletion if their links have been removed meanwhile, and add rows for new links."""
        self.data = data = self.data.copy()  # type: ignore[attr-defined]
        rows = [self.add_prefix(str(number)) for number in range(_rows_sent(self))]
        stored = {f"{link.kind} {link.url}": link for link in self.instance.links.order_by("position")}
        for row in rows:
            shown = data.get(f"{row}-link_shown")
            if stored.pop(shown, None) is None and shown == f"{data.get(f'{row}-kind')} {data.get(f'{row}-url')}":
                data[f"{row}-DELETE"] = "on"
        for number, (shown, link) in enumerate(stored.items(), len(rows)):
            row = self.add_prefix(str(number))
            data.update({f"{row}-kind": link.kind, f"{row}-url": link.url, f"{row}-link_shown": shown})
        data[self.add_prefix("TOTAL_FORMS")] = len(rows) + len(stored)

    def initial_form_count(self) -> int:
        return 0 if self.is_bound else super().initial_form_count()

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["id"] = forms.Field(required=False, widget=forms.HiddenInput)

    def links(self) -> list[Link]:
        return list(dict.fromkeys(Link(LinkKind(row["kind"]), row["url"]) for row in self.cleaned_data if row))


class LinkInline(PartOfPaper):
    model = PaperLink
    form = LinkForm
    formset = LinkFormSet
    fields = ("kind", "url", "link_shown", "DELETE")
    ordering = ("position",)
    can_delete = False


def check_pdf(file: "UploadedFile[bytes]") -> None:
    """Raise ValidationError if an upload is too large, or is no PDF."""
    if (file.size or 0) > MAX_PDF_BYTES:
        raise forms.ValidationError(_("A PDF may hold %(size)s MB.") % {"size": MAX_PDF_BYTES // 2**20})
    if not has_pdf_header(file.read(1024)):
        raise forms.ValidationError(_("“%(name)s” is not a PDF, whatever its name says.") % {"name": file.name})
    file.seek(0)


class AttachmentForm(RebasingForm[Attachment]):
    file = forms.FileField(label="PDF", max_length=150, widget=KeepingFileInput({"accept": ".pdf,application/pdf"}))
    name = forms.SlugField(
        required=False,
        max_length=80,
        widget=forms.TextInput({"placeholder": "paper"}),
        help_text="The last part of its address, before “.pdf”.",
    )

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if "file" in self.changed_data:
            check_pdf(file)
        return file


class AttachmentFormSet(forms.BaseInlineFormSet[Attachment, Paper, Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.is_bound and self.instance.pk:
            self._merge_concurrent_edits()

    def _merge_concurrent_edits(self) -> None:
        """Make the rows those of the PDFs that the paper has now, followed by the editor's new ones."""
        stored = list(self.get_queryset())
        ids = [self._current_pdf_id(number, stored) for number in range(_rows_sent(self))]
        old_numbers = [ids.index(str(pdf.pk)) if str(pdf.pk) in ids else None for pdf in stored]
        old_numbers += [number for number, id_ in enumerate(ids) if not id_]
        self.data = data = _renumbered(self.data, self.prefix, old_numbers)
        self.files = _renumbered(self.files, self.prefix, old_numbers)
        for number, pdf in enumerate(stored):
            if old_numbers[number] is None:
                values = forms.model_to_dict(pdf, exclude=["file"])
                data.update({f"{self.prefix}-{number}-{name}": str(value or "") for name, value in values.items()})
            data[f"{self.prefix}-{number}-id"] = pdf.pk
        data[self.add_prefix("INITIAL_FORMS")], data[self.add_prefix("TOTAL_FORMS")] = len(stored), len(old_numbers)

    def _current_pdf_id(self, number: int, stored: list[Attachment]) -> str:
        """Return the id of a sent row's PDF. One that an undo has put back has a new id, and is known by its name."""
        id_, name = (str(self.data.get(f"{self.prefix}-{number}-{field}", "")) for field in ("id", "name"))
        if not id_ or any(str(pdf.pk) == id_ for pdf in stored):
            return id_
        return next((str(pdf.pk) for pdf in stored if pdf.name == name), id_)

    def clean(self) -> None:
        """Give each PDF without a name the first free one of paper, paper-2 and so on."""
        rows = [form for form in self.forms if form.cleaned_data and not form.cleaned_data["DELETE"]]
        names = free_names({form.instance.name for form in self.forms})
        for form in rows:
            if not form.instance.name:
                form.instance.name = form.cleaned_data["name"] = next(names)
        super().clean()


class AttachmentInline(PartOfPaper):
    model = Attachment
    verbose_name, verbose_name_plural = "PDF", "PDF"
    form = AttachmentForm
    formset = AttachmentFormSet
    fields = ("file", "name", "label", "embargo_until", "is_hidden", "version_shown")


def _rows_sent(formset: forms.BaseFormSet[Any]) -> int:
    total = str(formset.data.get(formset.add_prefix("TOTAL_FORMS"), ""))
    return min(int(total), formset.absolute_max) if total.isdecimal() else 0


def _renumbered(sent: Any, prefix: str | None, old_numbers: list[int | None]) -> MultiValueDict[str, Any]:
    """Return a formset's data or files with only these rows, in this order."""
    result = MultiValueDict[str, Any]()
    for name, values in sent.lists() if sent else ():
        in_row = re.fullmatch(rf"{prefix}-(\d{{1,6}})-(.+)", name)
        if not in_row:
            result.setlist(name, values)
        elif int(in_row[1]) in old_numbers:
            result.setlist(f"{prefix}-{old_numbers.index(int(in_row[1]))}-{in_row[2]}", values)
    return result
