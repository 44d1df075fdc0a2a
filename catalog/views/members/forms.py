"""What members' forms share: uploads that outlast an error, and a memory of what the page showed."""

from typing import Any

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.admin.paper_parts import check_pdf
from catalog.admin.uploads import KeepingFileInput, PictureInput
from catalog.bibliography.folding import without_controls

MAX_NOTE_CHARS = 2000


def joined_notes(earlier: str, note: str) -> str:
    """Return a note to the editors together with an earlier one that its form did not show."""
    return note if earlier in note else f"{earlier}\n\n{note}".strip()


class PdfInput(KeepingFileInput):
    frame_template = "members/file.html"


class PhotoInput(PictureInput):
    frame_template = "members/file.html"


class PdfField(forms.FileField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=PdfInput({"accept": ".pdf,application/pdf"}), **options)

    def clean(self, data: Any, initial: Any = None) -> Any:
        if file := super().clean(data, initial):
            check_pdf(file)
        return file


class MemberForm(forms.Form):
    """A form that carries the values which its page showed, so that only the member's own changes are saved."""

    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    note_to_editors = forms.CharField(
        label=gettext_lazy("A note to the editors"),
        required=False,
        max_length=MAX_NOTE_CHARS,
        widget=forms.Textarea({"rows": 2}),
    )

    def remember(self, shown: dict[str, Any]) -> None:
        self.initial["shown"] = signing.dumps(shown, salt=type(self).__name__, compress=True)
        if self.is_bound:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["shown"] = self.initial["shown"]

    def remembered(self) -> dict[str, Any] | None:
        try:
            shown: dict[str, Any] = signing.loads(self.data.get("shown", ""), salt=type(self).__name__)
        except signing.BadSignature:
            return None
        return shown

    def keep_upload(self, name: str, upload: "UploadedFile[bytes] | None") -> None:
        """Offer a file that the member chose on an earlier page."""
        self.fields[name].widget.uploads = [upload] if upload else []

    def clean_note_to_editors(self) -> str:
        return without_controls(self.cleaned_data["note_to_editors"])

    def report_overtaken(self, name: str, value: str) -> None:
        message = _("Someone changed this to “%(value)s” while you were editing. Save again to put yours in its place.")
        self.add_error(name if name in self.fields else None, message % {"value": value[:200]})


class PdfForm(MemberForm):
    pdf = PdfField(label=gettext_lazy("PDF"))
    is_pdf_public = forms.BooleanField(
        label=gettext_lazy("This PDF may be public"),
        required=False,
        help_text=gettext_lazy("Your own manuscript often may be, and the publisher’s version often may not."),
    )
