"""The form fields for the group's own texts in each further language."""

from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.db import models
from django.utils.translation import get_language_info

from catalog.models.translations import WithTranslations

Form = TypeVar("Form", bound="forms.ModelForm[Any]")


def translation_fields(model: type[WithTranslations]) -> dict[str, forms.Field]:
    """Return a field for each of a model's texts in each further language, under a name such as `bio_de`."""
    fields = {}
    for code in settings.FURTHER_LANGUAGES:
        for name in model.TRANSLATED:
            column = model._meta.get_field(name)
            assert isinstance(column, models.Field)
            field = column.formfield(required=False, help_text="")
            assert field is not None
            field.label = f"{field.label}, in {get_language_info(code)['name']}"
            size = {"rows": 4} if isinstance(column, models.TextField) else {"class": "vTextField"}
            field.widget.attrs |= {"lang": code, **size}
            fields[f"{name}_{code}"] = field
    return fields


def with_translations(form: type[Form], model: type[WithTranslations]) -> type[Form]:
    """Return a subclass of a model's form that has its `translation_fields` too."""
    return type(form.__name__, (_TranslationsForm, form), translation_fields(model))


class _TranslationsForm(forms.ModelForm[Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for code in settings.FURTHER_LANGUAGES:
            stored = self.instance.translations.get(code, {})
            self.initial.update({f"{name}_{code}": stored.get(name, "") for name in self.instance.TRANSLATED})

    def clean(self) -> dict[str, Any] | None:
        typed = {
            code: {name: self.cleaned_data.get(f"{name}_{code}", "") for name in self.instance.TRANSLATED}
            for code in settings.FURTHER_LANGUAGES
        }
        self.instance.translations = self.instance.translations_with(typed)
        return super().clean()
