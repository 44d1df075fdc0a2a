"""Fixes for citeproc-py, where it departs from the CSL specification in ways that show in the common styles.

It gives each CSL element the newest direct subclass of CitationStylesElement that has the element's name, so these
classes take over from its own once this module is imported.
"""

# mypy: allow-subclassing-any
import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from citeproc import model
from citeproc.model import CitationStylesElement as Element
from citeproc.source import VariableError
from citeproc.string import String

from .casing import title_case
from .spans import MARK

ET_AL = {"literal": "et al."}
MAX_NAMES_FOR_A_MEMBER = 30

_GIVEN = re.compile(rf"({MARK}*)(.*?)({MARK}*)\Z", re.DOTALL)
_KEEP_THEIR_CASE = ("container-title", "collection-title", "publisher", "number")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NUMBERS = re.compile(r"[1-9][0-9]*(?: ?[-–,&] ?[1-9][0-9]*)*")


@dataclass(slots=True)
class Progress:
    """Tracks which variables have been called and printed while one entry is rendered."""

    called: int = 0
    printed: list[str] = field(default_factory=list)
    used_up: set[str] = field(default_factory=set)  # These were substituted for the authors, so are not repeated.


def prepare(root: Any, *, is_translated: bool) -> None:
    """Adjust a newly parsed style: index its macros, remove citation numbers and give each `names` a `name`.

    A style `is_translated` if it is to be used in a language other than English.
    """
    root.is_translated = is_translated
    # citeproc-py takes a style's terms for "de" and the locale "de-DE" for two languages, and so writes "2nd Aufl.".
    dialect = next(locale.get(_XML_LANG) for locale in root.locales if locale.getparent() is None)
    for locale in root.findall("cs:locale", root.nsmap):
        locale.set(_XML_LANG, dialect)
    root.macros = {macro.get("name"): macro for macro in root.findall("cs:macro", root.nsmap)}
    # A report numbers its own entries, and a single citation needs no number.
    for number in root.xpath_search("(.//cs:text | .//cs:number)[@variable='citation-number']"):
        number.getparent().remove(number)
    for names in root.xpath_search(".//cs:names[not(cs:name)]"):
        # Within a substitute, `names` inherits the children of the `names` that it replaces.
        inherited = [] if len(names) else names.xpath_search("ancestor::cs:names[1]/*[not(self::cs:substitute)]")
        names[:0] = list(map(copy, inherited)) or [root.makeelement(names.tag.removesuffix("s"))]


def _variable(element: Element, render: Callable[[], Any], variables: list[str]) -> Any:
    progress: Progress = element.get_root().progress
    progress.called += 1
    if variables and progress.used_up.issuperset(variables):
        raise VariableError
    if text := render():
        progress.printed += variables
    return text


def _group(element: Element, render: Callable[[], Any]) -> Any:
    """Render a group, but suppress it if all the variables it called were empty, not all it might call."""
    progress: Progress = element.get_root().progress
    called, printed = progress.called, len(progress.printed)
    text = render()
    if not text or (progress.called > called and len(progress.printed) == printed):
        raise VariableError
    progress.printed.append("")  # To the group around it, it counts as a variable that is not empty.
    return text


class _Cased:
    def case(self: Any, text: Any, language: str = "en") -> Any:
        keeps_case = self.get("variable") in _KEEP_THEIR_CASE and not isinstance(self, Label)
        if not text or not self.get("text-case") or keeps_case:
            return text
        if self.get("variable") == "status" and self.get("text-case") == "lowercase":  # "im Druck" keeps its noun.
            return String(str(text)[0].lower() + str(text)[1:])
        if self.get("text-case") == "title" and language == "en":
            return String(title_case(str(text)))
        return model.TextCased.case(self, String(text), language)


class _Paged:
    def _format_last_page(self: Any, first: str, last: str) -> Any:
        """Shorten the last page only if it is as long as the first. citeproc-py turns 12–123 into 12–3."""
        can_shorten = first.isdecimal() and last.isdecimal() and len(first) == len(last) and first < last
        return model.FormatNumber._format_last_page(self, first, last) if can_shorten else last


class Text(_Cased, _Paged, model.Text, Element):
    def process(self, item: Any, context: Any = None, **kwargs: Any) -> Any:
        is_english = str(item.reference.get("language")) == "en"  # Only English has title case.
        language = self.get_root().get("default-locale", "en")[:2] if is_english else ""
        scope = self if context is None else context
        if macro := self.get("macro"):
            return _group(self, lambda: self.get_root().macros[macro].render(item, scope)), language
        if (variable := self.get("variable")) not in (None, "year-suffix"):
            return _variable(self, lambda: self._variable(item, scope), [variable]), language
        return super().process(item, context, **kwargs)


class Number(_Cased, _Paged, model.Number, Element):
    def process(self, item: Any, **kwargs: Any) -> Any:
        return _variable(self, lambda: model.Number.process(self, item), [self.get("variable")])

    def _process(self, value: Any, variable: str) -> Any:
        """Format only pages and plain numbers, since RR-8855 is no range and 012001 must keep its zero."""
        return super()._process(value, variable) if _NUMBERS.fullmatch(str(value)) or "page" in variable else value


class Date(model.Date, Element):
    def process(self, item: Any, *args: Any, **kwargs: Any) -> Any:
        if not self.get("variable"):  # This is a locale's pattern, called by the style's own date element.
            return super().process(item, *args, **kwargs)
        return _variable(self, lambda: model.Date.process(self, item, *args, **kwargs), [self.get("variable")])

    def render_single_date(self, date: Any, show_parts: list[str], context: Any) -> Any:
        """Join a date's parts with the delimiter of the element that defines them."""
        return self.join(self.parts(date, show_parts, None if context is self else context)) or None


class Label(_Cased, model.Label, Element):
    def process(self, item: Any, variable: str | None = None, *args: Any, **kwargs: Any) -> Any:
        if variable is None and self.get("variable", "").replace("-", "_") not in item.reference:
            return None
        return super().process(item, variable, *args, **kwargs)


class Date_Part(_Cased, model.Date_Part, Element):  # noqa: N801
    pass


class Name_Part(_Cased, model.Name_Part, Element):  # noqa: N801
    def wrap(self, text: Any) -> Any:
        return str(super().wrap(text)) if text else text

    def format(self, text: Any) -> Any:
        return super().format(text) if text else text


class Group(model.Group, Element):
    def process(self, item: Any, **kwargs: Any) -> Any:
        return _group(self, lambda: self.render_children(item, self.get("delimiter", ""), **kwargs))


class Names(model.Names, Element):
    def process(self, item: Any, *args: Any, **kwargs: Any) -> Any:
        roles = [role for role in self.get("variable").split() if role in item.reference]
        return _variable(self, lambda: model.Names.process(self, item, *args, **kwargs), roles)


class Substitute(model.Substitute, Element):
    def render(self, item: Any, *args: Any, **kwargs: Any) -> Any:
        progress: Progress = self.get_root().progress
        before = len(progress.printed)
        text = super().render(item, *args, **kwargs)
        progress.used_up.update(filter(None, progress.printed[before:]))
        return text


class Name(model.Name, Element):
    _names: list[dict[str, str]]

    def process(self, item: Any, variable: str, *args: Any, **kwargs: Any) -> Any:
        self._names = item.reference[variable]
        return super().process(item, variable, *args, **kwargs)

    def get_option(self, name: str, *args: Any, **kwargs: Any) -> Any:
        if name == "and" and self._names[-1] == ET_AL:
            return None
        if name == "delimiter-precedes-last" and self.get_root().is_translated:
            spells_and = super().get_option("and", *args, **kwargs) == "text"  # A comma before it is an English habit.
            return "never" if spells_and else super().get_option(name, *args, **kwargs)
        if name == "et-al-min" and len(self._names) <= MAX_NAMES_FOR_A_MEMBER:
            cut_off = self._names[super().get_option("et-al-use-first", *args, **kwargs) :]
            if any(re.match(MARK, part) for person in cut_off for part in person.values()):
                return 0  # The list is not shortened, since that would cut off a member who is to be shown in bold.
        return super().get_option(name, *args, **kwargs)

    def initialize(self, given: str, mark: str, context: Any) -> str:
        """Return given names as initials, unless the style has `initialize="false"`.

        citeproc-py ignores that option, and garbles Ji-hoon, Maria de la Luz and scripts without case.
        """
        scopes = (self, (self if context is None else context).get_layout().getparent(), self.get_root())
        shortens = next(filter(None, (scope.get("initialize") for scope in scopes)), "true") == "true"
        stop, space = mark.rstrip(), mark.removeprefix(mark.rstrip())
        hyphen = "-" if self.get_option("initialize-with-hyphen", context) else space

        def initials(word: str) -> str:
            letters = [next(filter(str.isalpha, part), "") for part in word.split("-")]
            if not letters[0].isupper() or not (shortens or len(word.replace("-", "")) == len(letters)):
                return f" {word} "
            if word.isupper() and word.isalpha() and len(word) <= 3:  # "JA" is two initials.
                return "".join(letter + mark for letter in word)
            return hyphen.join(letter.upper() + stop for letter in letters if letter) + space

        before, name, after = _GIVEN.findall(given)[0]
        words = name.replace(".-", "-").replace(".", " ").split()
        return f"{before}{' '.join(''.join(map(initials, words)).split())}{after}"
