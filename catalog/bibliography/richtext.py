"""Titles and abstracts: text with a small vocabulary of markup, parsed once on the way in."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from html.entities import html5
from typing import Self

from msgspec import Struct

from . import mathml
from .folding import tidy
from .limits import MAX_NESTING, BadValueError
from .maths import formula_as_mathml, formula_as_text, is_formula

# `keep` protects the case of its words; `math` holds TeX and no other markup.
TAGS = ("i", "b", "sc", "code", "sub", "sup", "keep", "math")

TagPairs = Mapping[str, tuple[str, str]]

_TOKEN = re.compile(r"<math>([^<]*)</math>|<(/?)(\w+)>|([^<]+)")
_EMPTY_TAG = re.compile(r"<(\w+)>( ?)</\1>")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_POWER = re.compile(r"(?<=\d)<sup>([-−]?[0-9]+)</sup>")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,31}));")
_FOREIGN_TAG = re.compile(r"<(/?)(?i:jats:|mml:)?([A-Za-z][\w-]{0,30})((?:\s[^<>]{0,300})?/?)>")
_FOREIGN_NAMES = {
    "i": "i", "em": "i", "italic": "i", "b": "b", "strong": "b", "bold": "b", "sc": "sc", "scp": "sc", "sub": "sub",
    "inf": "sub", "sup": "sup", "code": "code", "tt": "code", "monospace": "code", "keep": "keep",
    **dict.fromkeys(["p", "sec", "title", "div", "li", "list-item"], "paragraph"),
    **dict.fromkeys(["span", "a", "u", "ul", "ol", "list", "ext-link", "underline", "math", "alternatives"], ""),
    **dict.fromkeys(["inline-formula", "formula", "tex", "tex-math", *mathml.ELEMENTS], ""),
}  # fmt: skip

_HTML = {tag: (f"<{tag}>", f"</{tag}>") for tag in ("i", "b", "code", "sub", "sup")}
_HTML["sc"] = ('<span class="small-caps">', "</span>")
_CSL = {tag: _HTML[tag] for tag in ("i", "b", "sub", "sup")}
_CSL["sc"] = ('<span style="font-variant:small-caps;">', "</span>")
_CSL_WITH_CASE = _CSL | {"keep": ('<span class="nocase">', "</span>")}


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(markup: str) -> str:
    return markup.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in markup else markup


def decode_entities(text: str) -> str:
    """Decode complete HTML entities only. `html.unescape` alone would turn `R&reg` or `?a=1&copy=2` into symbols."""
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda m: html.unescape(m[0]) if m[1] is None or f"{m[1]};" in html5 else m[0], text)


def always_protected(word: str) -> bool:
    """Tell whether a word keeps its case without being marked, as GPU, mRNA, H2 and C do."""
    if word.islower() or not word[0].isalpha():
        return any(letter.isupper() for letter in word)
    rest = word[1:]
    return rest != rest.lower() or (word[0].isupper() and word != "A" and not rest.isalpha())


class Run(Struct, frozen=True):
    """A stretch of text, or a formula's TeX, and the tags around it."""

    text: str
    tags: frozenset[str]


class RichText(Struct, frozen=True):
    """Text stored as `markup`: well-nested TAGS, `&amp;`, `&lt;` and `&gt;`, and blank lines between paragraphs."""

    markup: str = ""

    def __bool__(self) -> bool:
        return bool(self.markup)

    def __str__(self) -> str:
        return self.as_plain()

    @classmethod
    def normalised(cls, markup: str) -> Self:
        """Return RichText from well-nested markup, with its spacing tidied and its empty tags removed."""
        if "\n" in markup:
            markup = "\n\n".join(filter(None, map(tidy, _PARAGRAPH_BREAK.split(markup))))
        else:
            markup = tidy(markup)
        if "<" in markup:
            shorter = _EMPTY_TAG.sub(r"\2", markup).replace("</keep> <keep>", " ")
            if shorter != markup:
                return cls.normalised(shorter)
        return cls(markup)

    @classmethod
    def from_plain(cls, text: str) -> Self:
        return cls.normalised(escape(text))

    @classmethod
    def from_html(cls, text: str) -> Self:
        """Parse text that may hold HTML, JATS, MathML or CSL tags. `vector<int>` and `a < b` stay text."""
        return cls.normalised(markup_from_html(text))

    def on_one_line(self) -> Self:
        return type(self)(self.markup.replace("\n\n", " ")) if "\n" in self.markup else self

    def without_full_stop(self) -> Self:
        """Return the text without the closing full stop that dblp adds. An ellipsis and the stop of `U.S.` stay."""
        if not self.markup.endswith(".") or re.search(r"(?:\.\.|\.\w\.|\b(?:etc|al|Inc|Jr)\.)$", self.markup[-6:]):
            return self
        return self.normalised(self.markup[:-1])

    @property
    def is_formatted(self) -> bool:
        return "<" in self.markup.replace("<keep>", "").replace("</keep>", "")

    def render(self, text: Callable[[str], str], formula: Callable[[str], str], tags: TagPairs) -> str:
        """Render the markup, passing text to `text` and TeX to `formula`, and replacing tags by their `tags` pair."""
        if "<" not in self.markup:
            return text(unescape(self.markup))
        pieces = []
        for tex, closing, tag, words in _TOKEN.findall(self.markup):
            if tag:
                pieces.append(tags[tag][bool(closing)] if tag in tags else "")
            else:
                pieces.append(formula(unescape(tex)) if tex else text(unescape(words)))
        return "".join(pieces)

    def runs(self) -> Iterator[Run]:
        """Yield the text as a flat series of Runs, as word processors want it."""
        opened: list[str] = []
        for tex, closing, tag, words in _TOKEN.findall(self.markup):
            if closing:
                opened.pop()
            elif tag:
                opened.append(tag)
            else:
                yield Run(unescape(tex or words), frozenset([*opened, "math"] if tex else opened))

    def as_plain(self) -> str:
        unmarked = self.markup.replace("<keep>", "").replace("</keep>", "") if "<" in self.markup else self.markup
        if "<" not in unmarked:
            return unescape(unmarked)
        if "<sup>" in self.markup:  # 10<sup>5</sup> is not 105.
            raised = _POWER.sub(lambda match: match[1].translate(_SUPERSCRIPTS), self.markup)
            return type(self)(raised).render(str, formula_as_text, {})
        return self.render(str, formula_as_text, {})

    def as_html(self) -> str:
        """Return HTML that is safe to put in a page. Paragraphs stay separated by a blank line."""
        return self.render(html.escape, formula_as_mathml, _HTML)

    def as_csl(self, *, protect_case: bool = False) -> str:
        """Return Unicode text with CSL's own tags. Nothing is escaped, since CSL has no escaping."""
        return self.render(str, formula_as_text, _CSL_WITH_CASE if protect_case else _CSL)


def markup_from_html(text: str) -> str:
    """Return the markup of text with foreign tags and entities, not yet normalised."""
    if "<" not in text:
        return escape(decode_entities(text))
    pieces: list[str] = []
    opened: list[tuple[re.Match[str], int]] = []  # Each open tag, and its index in `pieces`.
    position = 0
    for tag in _FOREIGN_TAG.finditer(text):
        pieces.append(escape(decode_entities(text[position : tag.start()])))
        position = tag.end()
        is_closing, name, attributes = bool(tag[1]), tag[2].lower(), tag[3]
        if name == "br":
            pieces.append(" ")
        elif name not in _FOREIGN_NAMES and not re.match("</?(?:jats|mml):", tag[0], re.IGNORECASE):
            pieces.append(escape(tag[0]))
        elif not is_closing and attributes.endswith("/"):
            pieces.append(mathml.element_as_markup(name, []) if name in mathml.ELEMENTS else "")
        elif not is_closing:
            opened.append((tag, len(pieces)))
            pieces.append(escape(tag[0]))  # It counts as text until its closing tag shows it to be markup.
            if len(opened) > MAX_NESTING:
                raise BadValueError(f"Its markup is nested more than {MAX_NESTING} deep.")
        elif opened and opened[-1][0][2].lower() == name:
            start, index = opened.pop()
            pieces[index:] = [_wrapped(start, pieces[index + 1 :])]
        else:
            pieces.append(escape(tag[0]))
    pieces.append(escape(decode_entities(text[position:])))
    return "".join(pieces)


def _wrapped(start: re.Match[str], children: list[str]) -> str:
    name, attributes, inner = start[2].lower(), start[3], "".join(children)
    if name in mathml.ELEMENTS or (name == "math" and len(children) > 1):
        return mathml.element_as_markup(name, children)
    if name == "alternatives":  # JATS gives one formula as TeX, as MathML and as a picture.
        return next((child for child in children if child.strip()), "")
    tag = _FOREIGN_NAMES.get(name, "")
    if name == "span":
        tag = "keep" if "nocase" in attributes else "sc" if "small-caps" in attributes else ""
    if start[0] == "<math>" and is_formula(tidy(unescape(inner))):
        return f"<math>{tidy(inner)}</math>"
    if name in ("tex", "tex-math") and "$" not in inner and "<" not in inner:
        return f"<math>{tidy(inner)}</math>" if is_formula(tidy(unescape(inner))) else inner
    if tag == "paragraph":
        return f"\n\n{inner}\n\n"
    return f"<{tag}>{inner}</{tag}>" if tag else inner
