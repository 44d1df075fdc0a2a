"""Form fields that show a Record's values as text, and parse what an editor types."""

import re
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _
from msgspec.structs import replace

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.dates import PartialDate, is_ambiguous, parse_date
from catalog.bibliography.folding import tidy
from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.latex_writing import as_latex
from catalog.bibliography.limits import MAX_VALUE_CHARS, BadValueError
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.richtext import RichText
from catalog.formats.draft import field_name
from catalog.models import Author

_NEEDLESS_ESCAPE = re.compile(r"\\([&%#_])|\\.|\$(?:[^$\\]|\\.)*\$")  # The last branch skips formulas.
# A tilde that joins two words, as in "Fig.~3", is TeX's space. Any other, as in "~30%" or "3~5", is meant as it is.
_PLAIN_TILDE = re.compile(r"((?<![^\s(\[=<>])~|(?<=\d)~(?=\d)|~(?!\S))|\\.|\$(?:[^$\\]|\\.)*\$")
_CHOSEN_PERSON = re.compile(r"\s*\[([a-z0-9-]+)\]$")


class TypedField(forms.CharField):
    """A field that edits a value as text. Unchanged text yields the stored value, so saving it changes nothing."""

    stored: Any = None

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_VALUE_CHARS, **options)

    def show(self, value: Any) -> str:
        """Remember the stored value, and return it as text."""
        self.stored = value
        return self.as_text(value)

    def clean(self, value: Any) -> Any:
        text = super().clean(value).replace("\r\n", "\n")
        try:
            return self.stored if self.stored and text == self.as_text(self.stored) else self.from_text(text)
        except BadValueError as error:
            raise forms.ValidationError(str(error)) from None

    def as_text(self, value: Any) -> str:
        raise NotImplementedError

    def from_text(self, text: str) -> Any:
        raise NotImplementedError


def _with_tildes(text: str) -> str:
    return _PLAIN_TILDE.sub(lambda found: r"\textasciitilde{}" if found[1] else found[0], text)


class AbstractField(TypedField):
    """A paper's abstract as LaTeX, with only the escapes that are needed to read it back."""

    def as_text(self, value: RichText) -> str:
        tex = as_latex(RichText(value.markup.replace("<keep>", "\x01").replace("</keep>", "\x02")), unicode=True)
        tex = tex.replace("\x01", "{").replace("\x02", "}").replace("\\par ", "\n\n")
        tex = _NEEDLESS_ESCAPE.sub(lambda found: found[1] or found[0], tex)
        plain = tex.replace(r"\textasciitilde{}", "~")
        return plain if _with_tildes(plain) == tex else tex

    def from_text(self, text: str) -> RichText:
        return LatexReader().rich(_with_tildes(text))


class TitleField(AbstractField):
    def from_text(self, text: str) -> RichText:
        if title := LatexReader().title(_with_tildes(text)):
            return title
        raise BadValueError(_("A paper needs a title."))


class DateField(TypedField):
    def as_text(self, value: PartialDate | None) -> str:
        return str(value or "")

    def from_text(self, text: str) -> PartialDate | None:
        date = parse_date(text)
        if text and (date is None or is_ambiguous(text)):
            raise BadValueError(_("Write it as 2024, 2024-05 or 2024-05-17."))
        if date and len(re.findall(r"\d+|[^\W\d]{3,}", text)) > len(date.parts):  # Only a part of it is valid.
            raise BadValueError(_("There is no such date. Write it as 2024, 2024-05 or 2024-05-17."))
        return date


class ExtrasField(TypedField):
    def as_text(self, value: dict[str, str]) -> str:
        return "\n".join(f"{name} = {text}" for name, text in value.items())

    def from_text(self, text: str) -> dict[str, str]:
        lines = [line.partition("=") for line in text.split("\n") if line.strip()]
        if not all(equals for _name, equals, _value in lines):
            raise BadValueError("Write each line as name = value.")
        return {field_name(name): tidy(value) for name, _equals, value in lines if tidy(value)}


class TypedByline(NamedTuple):
    byline: Byline
    chosen_people: dict[int, int]  # Maps a position in the byline to an Author's id.


def name_as_typed(name: Name) -> str:
    text = f"{{{name.family}}}" if name.is_organisation else name.inverted
    return f"{text}*" if name.equal_contribution else text


class BylineField(TypedField):
    """A list of names, one to a line. A `[slug]` after a name, as autocompletion adds it, says which author it is."""

    doubts: tuple[str, ...] = ()  # Warnings about ambiguous lines, which the editor sees after saving.

    def as_text(self, value: TypedByline) -> str:
        lines = [name_as_typed(name) for name in value.byline]
        return "\n".join([*lines, "others"] if value.byline.and_others else lines)

    def from_text(self, text: str) -> TypedByline:
        known = {name_as_typed(name): name for name in self.stored.byline} if self.stored else {}
        names: list[Name] = []
        slugs, and_others = {}, False
        for line in filter(None, map(tidy, text.split("\n"))):
            if chosen := _CHOSEN_PERSON.search(line):
                slugs[len(names)], line = chosen[1], line[: chosen.start()]
            typed = Byline((known[line],)) if line in known else self._read(line, is_chosen=bool(chosen))
            names += typed.names
            and_others |= typed.and_others or line.lower().strip(".") in ("others", "et al")
        ids = dict(Author.objects.filter(slug__in=slugs.values()).values_list("slug", "id"))
        byline = Byline(tuple(names), and_others and bool(names))
        if self.stored and byline.names == self.stored.byline.names:
            byline = replace(byline, order=self.stored.byline.order)
        return TypedByline(byline, {position: ids[slug] for position, slug in slugs.items() if slug in ids})

    def _read(self, line: str, *, is_chosen: bool) -> Byline:
        """Parse a line, which may hold a whole list. "A, B" is one person, unless both are known authors."""
        byline = parse_byline(line, typed=not is_chosen)
        as_one_name = parse_byline(line)
        if len(as_one_name) != 1 or len(byline) != 2:
            return byline
        if all(Author.objects.filter(name_key=name.key).exists() for name in byline):
            return byline
        self.doubts += (_("“%(line)s” was taken for one person. If they are two, give each a row.") % {"line": line},)
        return as_one_name
