"""File inputs that keep their uploads when a form is redisplayed, which browsers do not do."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from catalog.store import pictures, waiting_files


class KeepingFileInput(forms.FileInput):
    """A file input that shows each upload as a ticked checkbox, and reuses it until another file is chosen."""

    frame_template = "admin/widgets/file.html"
    uploads: "Sequence[UploadedFile[bytes]]" = ()
    displaced: "Sequence[UploadedFile[bytes]]" = ()  # The kept uploads that newly chosen files are to replace.

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        if not self.uploads:
            chosen = files.getlist(name) if files else []
            kept = [waiting_files.fetch(ticket) for ticket in data.getlist(f"{name}-kept")]
            self.uploads, self.displaced = (chosen, kept) if chosen else (kept, [])
        return self.uploads if self.allow_multiple_selected else next(iter(self.uploads), None)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return super().value_omitted_from_data(data, files, name) and f"{name}-kept" not in data

    def use_required_attribute(self, initial: Any) -> bool:
        return super().use_required_attribute(initial) and not self.uploads

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        is_refused = "aria-invalid" in (attrs or {})
        offered = self.displaced if is_refused else self.uploads
        context = {
            "name": name,
            "input": super().render(name, value, attrs, renderer),
            "kept": [(upload.name, waiting_files.keep(upload)) for upload in offered],
            "has_value": isinstance(value, str) and bool(value),
            "stored": value if getattr(value, "instance", None) and value else None,
        }
        return render_to_string(self.frame_template, context | self.more_context(name))

    def more_context(self, name: str) -> dict[str, Any]:
        return {}


class SeveralFilesInput(KeepingFileInput):
    allow_multiple_selected = True


class PictureInput(KeepingFileInput):
    """A file input that also offers to remove the stored picture. A new upload overrides that checkbox."""

    is_cleared = False

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        self.is_cleared = f"{name}-clear" in data
        return super().value_from_datadict(data, files, name) or (False if self.is_cleared else None)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return super().value_omitted_from_data(data, files, name) and f"{name}-clear" not in data

    def more_context(self, name: str) -> dict[str, Any]:
        return {"clear_name": f"{name}-clear", "is_cleared": self.is_cleared}


class PictureField(forms.ImageField):
    """An image field that converts an upload to the form in which visitors get it."""

    widget = PictureInput

    def __init__(self, folder: str, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.folder = folder

    def clean(self, data: Any, initial: Any = None) -> Any:
        picture = super().clean(data, initial)
        if not isinstance(picture, UploadedFile):
            return picture
        try:
            return pictures.for_visitors(picture, self.folder)
        except pictures.UNREADABLE:
            message = _("This picture is damaged or too large. Save it again as JPEG or PNG.")
            raise forms.ValidationError(message) from None
