"""The group's own texts in further languages."""

from copy import copy
from typing import ClassVar, Self

from django.db import models
from django.utils.translation import get_language


class WithTranslations(models.Model):
    """An object whose TRANSLATED fields can also be given in other languages than the site's first."""

    TRANSLATED: ClassVar[tuple[str, ...]] = ()

    translations = models.JSONField(default=dict, editable=False)  # Language -> field -> text.

    class Meta:
        abstract = True

    @property
    def translated(self) -> Self:
        """The object as a page in the active language shows it. It is for reading, and must not be saved."""
        if not self.translations:
            return self
        language, shown = get_language() or "", copy(self)
        for code in (language.partition("-")[0], language):  # A translation into `en` also serves `en-gb`.
            for name, text in self.translations.get(code, {}).items():
                setattr(shown, name, text)
        return shown

    def translations_with(self, changes: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
        """Return the translations with some texts set anew. An empty text removes one, and the others stay."""
        merged = {}
        for code in sorted(self.translations.keys() | changes.keys()):
            texts = self.translations.get(code, {}) | changes.get(code, {})
            merged[code] = {name: text for name, text in texts.items() if text}
        return {code: texts for code, texts in merged.items() if texts}
