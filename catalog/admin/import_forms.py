"""The form that starts an import from uploaded files or pasted text."""

import codecs
from collections.abc import Sequence

from django import forms
from django.core.files.uploadedfile import UploadedFile

from catalog.formats.reading import ImportTooLargeError, InputFile
from catalog.formats.table import READABLE
from catalog.importing.inputs import PASTED_TEXT, GivenFile, refuse_oversize_files
from catalog.importing.pasting import split_pasted
from catalog.importing.unpacking import Unpacked
from catalog.services.lookup import MAX_IDENTIFIERS

from .uploads import SeveralFilesInput


class SeveralFilesField(forms.Field):
    """A field for several uploads. It accepts an empty file, which the preview reports beside the others."""

    widget = SeveralFilesInput


def unpack_uploads(uploads: Sequence["UploadedFile[bytes]"]) -> Unpacked:
    """Return the uploaded files, with each zip archive replaced by the files in it."""
    unpacked = Unpacked(are_several=len(uploads) > 1)
    for upload in uploads:
        unpacked.add_open_file(upload.name or "file", upload.size or 0, upload)
    return unpacked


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
            self.unpacked = unpack_uploads(uploads)
            refuse_oversize_files(self.unpacked.files, len(text))
        except ImportTooLargeError as error:
            raise forms.ValidationError(str(error)) from None
        if uploads and not self.unpacked.files and not text.strip():
            raise forms.ValidationError(self.unpacked.warnings())
        pasted = split_pasted(text)
        self.cleaned_data.update(text=pasted.entries, identifiers=pasted.identifiers)
        if len(pasted.identifiers) > MAX_IDENTIFIERS:
            raise forms.ValidationError(f"At most {MAX_IDENTIFIERS:,} identifiers are looked up at once.")

    def input_files(self) -> list[GivenFile]:
        files = self.unpacked.files
        text = self.cleaned_data["text"]
        return [*files, InputFile(PASTED_TEXT, text.encode())] if text.strip() else files
