"""Forms that never save over a change that was made while they were open."""

import json
from typing import Any, TypeVar

import msgspec
from django import forms
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.functional import cached_property

from catalog.bibliography.record_json import fingerprint
from catalog.bibliography.wording import value_text
from catalog.models import Catalogue, Change

from .changes import changed_fields

M = TypeVar("M", bound=Model)


class Version(msgspec.Struct):
    """What a form showed when it was opened."""

    last_change: int = 0  # The id of the object's latest Change.
    values: dict[str, str] = {}  # A fingerprint for each field.


class RebasingForm(forms.ModelForm[M]):
    """A form whose untouched fields take the values that are stored now, and not those that the page showed."""

    version_shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "version_shown":
            return json.dumps(msgspec.to_builtins(self.stored_version))
        return super().get_initial_for_field(field, field_name)

    @cached_property
    def stored_version(self) -> Version:
        names = sorted(self.initial.keys() & self.fields.keys() - {"password"})
        values = {name: _fingerprint(self._stored_value(name)) for name in names}
        return Version(getattr(self.history().last(), "pk", 0), values)

    def history(self) -> QuerySet[Change]:
        """Return the recorded changes to the form's object, oldest first."""
        changes = Change.objects.filter(model=self.instance._meta.model_name, object_id=self.instance.pk or 0)
        return changes.select_related("change_set__user").order_by("id")

    @cached_property
    def shown_version(self) -> Version:
        try:
            return msgspec.json.decode(self["version_shown"].data or "", type=Version)
        except msgspec.DecodeError:
            return Version()

    @property
    def outdated_fields(self) -> list[str]:
        """The fields whose stored value is no longer the one that the page showed."""
        shown = self.shown_version.values
        return [name for name, stored in self.stored_version.values.items() if shown.get(name, stored) != stored]

    def full_clean(self) -> None:
        """Give the untouched, outdated fields their stored values, and then validate."""
        if self.is_bound:
            list(Catalogue.objects.select_for_update())  # Nobody may write between this comparison and the save.
            for name in self.outdated_fields:
                is_untouched = _fingerprint(self[name].data) == self.shown_version.values[name]
                if is_untouched and not isinstance(self.fields[name], forms.FileField):
                    self.replace_sent_value(name, self._stored_value(name))
        super().full_clean()

    def replace_sent_value(self, name: str, value: object) -> None:
        """Replace a field's submitted value, both for validation and for a redisplayed form."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data.setlist(self.add_prefix(name), _as_sent(value))

    def _stored_value(self, name: str) -> object:
        return self.fields[name].prepare_value(self.initial[name])


class VersionedForm(RebasingForm[M]):
    """A form that fails validation once, and lists the changes, if its object was changed while it was open."""

    def clean(self) -> dict[str, Any] | None:
        if changes := self._changes_in_history() or self._changes_in_values():
            self.replace_sent_value("version_shown", self["version_shown"].initial)
            raise forms.ValidationError(
                f"{changes}. Nothing was saved. The form now has those values, except in the fields that you changed "
                "yourself. Check it, and save again."
            )
        return super().clean()

    def _changes_in_history(self) -> str:
        later = self.history().filter(pk__gt=self.shown_version.last_change)
        unseen = [change for change in later if changed_fields(change)]
        if not unseen:
            return ""
        latest = unseen[-1].change_set
        now = "; ".join(f"{label} is now “{new[:200]}”" for edit in unseen for label, _, new in changed_fields(edit))
        who, when = latest.who or "An import", timezone.localtime(latest.at)
        return f"{who} changed this at {when:%H:%M}, while you were editing: {now}"

    def _changes_in_values(self) -> str:
        """Describe the changes to an object that the history does not record, such as an account."""
        now = "; ".join(f"{self[name].label} is now “{_as_text(self.initial[name])}”" for name in self.outdated_fields)
        return now and f"This was changed while you were editing: {now}"


def _as_sent(value: object) -> list[str]:
    """Return a field's value as the texts that a browser sends for it."""
    values = value if isinstance(value, list) else [value]
    return sorted("" if item is None else str(item).replace("\r\n", "\n").strip() for item in values)


def _fingerprint(value: object) -> str:
    return fingerprint(json.dumps(_as_sent(value)))


def _as_text(value: object) -> str:
    return (", ".join(sorted(map(str, value))) if isinstance(value, list) else value_text(value))[:200]
