"""LaTeX in a bibliography's values, as rich or plain text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from . import latex_quantities
from .folding import tidy, without_controls
from .formula_reading import IF_IN_MATHS, formula_markup
from .leftovers import mended
from .limits import MAX_NESTING, MAX_VALUE_CHARS, BadValueError
from .richtext import RichText, always_protected, decode_entities, escape
from .symbols import ACCENTS, MATHSCINET_ACCENTS, rare_symbol, symbol

MAX_EXPANSIONS = 10_000
# This prints nothing. Pubshelf's export puts it after text that only looks like markup, so that it reads back as text.
AS_WRITTEN = r"\relax{}"

_ACCENTS = ACCENTS | MATHSCINET_ACCENTS
_STYLES = {
    "emph": "i", "textit": "i", "textsl": "i", "mkbibemph": "i", "mkbibitalic": "i", "textbf": "b", "mkbibbold": "b",
    "textsc": "sc", "texttt": "code", "textsubscript": "sub", "textsuperscript": "sup", "mkbibsuperscript": "sup",
}  # fmt: skip
_SWITCHES = {
    "em": "i", "it": "i", "itshape": "i", "sl": "i", "slshape": "i", "bf": "b", "bfseries": "b", "sc": "sc",
    "scshape": "sc", "tt": "code", "ttfamily": "code", **dict.fromkeys(["rm", "sf", "normalfont", "upshape"], ""),
}  # fmt: skip
_AROUND = {
    "enquote": "“”", "mkbibquote": "“”", "mkbibparens": "()", "mkbibbrackets": "[]", "cite": "[]", "citep": "[]",
    **dict.fromkeys("mbox hbox text textrm textsf textup textmd textnormal underline uline autocap".split(), ""),
    **dict.fromkeys("NoCaseChange MakeUppercase MakeLowercase".split(), ""),
}  # fmt: skip
# Commands whose first argument is not text. Any later argument is read as an ordinary group.
_DROPS_ARGUMENT = set("vphantom hphantom phantom hspace vspace noopsort label index href textcolor color".split())
_VERBATIM = {"url", "nolinkurl", "path", "doi"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " ", "/~": "/~"}

_NEEDS_READING = re.compile(r"[\\{}$~`<&'\[-](?:(?<![-'\[])|(?<=-)-|(?<=')'|(?<=\[)[Ss]u[bp] )")
_RANGE = re.compile(r"[0-9]+--[0-9]+")
_TOKEN = re.compile(r"\\([A-Za-z]+)\*?[ \t]*\n?[ \t]*|\\(.?)|([{}$])|([^\\{}$]+)", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\{|\\[A-Za-z]+\s*|\\.|[^}])", re.DOTALL)
_SIMPLE_GROUP = re.compile(r"\{\{([\w ]+)\}\}|\{([\w ]+)\}")  # Most groups only protect a word or two.
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_DOLLAR_MATH = re.compile(r"(\$?)((?:[^$\\]|\\.){1,2000})\$\1", re.DOTALL)
_BRACKET_MATH = re.compile(r"((?:[^\\]|\\[^()\[\]]){0,2000}+)\\[)\]]")
_LIGATURE = re.compile("|".join(_LIGATURES))
_DIMENSION = re.compile(r"\s*-?[\d.]+\s*(?:em|ex|pt|mm|cm|mu)\s*")
# Google Scholar writes the braces that protect a word's case as `$\{$`, and drops the space before them. Braces round
# a list or within an escaped formula are real.
_SCHOLAR_BRACES = re.compile(r"\\\$.{1,300}?\\\$|([:,]?)\$\\\{\$((?=[^$]{0,80}[A-Z])[^$,|]{1,80})\$\\\}\$")
_MENDELEY_BACKSLASH = re.compile(r"\\backslash(?=[A-Za-z])")

# These markers exist only during parsing. They cannot clash with the input, whose control characters are removed.
_GROUP_START, _GROUP_END, _PROTECTED = "\x01", "\x02", "\x03"
_AS_BRACES = str.maketrans(_GROUP_START + _GROUP_END, "{}", "{}")
_PROTECTED_WORD = re.compile(rf"(?<![^\W_])[^\W_]*+{_PROTECTED}(?:[^\W_]|{_PROTECTED})*")
_WORD_START = re.compile(r"(?<![^\W_])(?=[^\W_a-z])")


@dataclass(frozen=True, slots=True)
class Macro:
    """A user-defined LaTeX command: its replacement text, and how many arguments it takes."""

    body: str
    arguments: int = 0


@dataclass(slots=True)
class LatexReader:
    """A converter of LaTeX values to text. It expands `macros`, and lists the commands it cannot read in `unknown`."""

    macros: Mapping[str, Macro] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    _texts: dict[tuple[str, bool], str] = field(default_factory=dict)

    def title(self, tex: str) -> RichText:
        """Return a title as one line of rich text, marking the words whose case the braces protect."""
        if not _NEEDS_READING.search(tex) and "\n" not in tex:
            return RichText(escape(tidy(tex)))
        markup = self._markup(tex, protect=True)
        if _PROTECTED in markup:
            markup = _PROTECTED_WORD.sub(_with_keep_tag, markup)
        return RichText.normalised(markup).on_one_line()

    def rich(self, tex: str) -> RichText:
        return RichText.normalised(self._markup(tex)) if tex else RichText()

    def plain(self, tex: str) -> str:
        if not _NEEDS_READING.search(tex):
            return tidy(tex)
        if _RANGE.fullmatch(tex):
            return tex.replace("--", "–")
        return self._text(tex, with_groups=False)

    def grouped(self, tex: str) -> str:
        """Return plain text that keeps the braces which hold words together, as names and keywords need."""
        return self._text(tex, with_groups=True) if _NEEDS_READING.search(tex) else tidy(tex)

    def _text(self, tex: str, *, with_groups: bool) -> str:
        """Return the value as plain text. It is cached, since names, journals and places often repeat."""
        if (text := self._texts.get((tex, with_groups))) is None:
            noted = len(self.unknown)
            text = RichText(self._markup(tex, with_groups=with_groups)).as_plain()
            text = tidy(text.translate(_AS_BRACES) if with_groups else text)
            if len(self.unknown) == noted:  # A cached value would not report its unknown commands again.
                self._texts[tex, with_groups] = text
        return text

    def _markup(self, tex: str, *, protect: bool = False, with_groups: bool = False) -> str:
        tex = without_controls(tex)
        if not _NEEDS_READING.search(tex):
            return escape(tex)
        if "$\\{$" in tex:
            tex = _SCHOLAR_BRACES.sub(_as_protecting_braces, tex)
        if "\\backslash" in tex:
            tex = _MENDELEY_BACKSLASH.sub(r"\\backslash ", tex)
        markup = _Parser(self, protect).read(tex, 0, in_braces=False)
        markup = markup if with_groups else _without_groups(markup)
        return markup if AS_WRITTEN in tex else mended(markup)


def _as_protecting_braces(found: re.Match[str]) -> str:
    punctuation, words = found.groups()
    if words is None:
        return found[0]
    has_lost_space = punctuation or found.string.endswith(r"$\}$", 0, found.start())
    return f"{punctuation}{' ' if has_lost_space else ''}{{{words}}}"


def _without_groups(markup: str) -> str:
    return markup.replace(_GROUP_START, "").replace(_GROUP_END, "")


def _with_keep_tag(match: re.Match[str]) -> str:
    word = match[0].replace(_PROTECTED, "")
    return f"<keep>{word}</keep>" if word and word[0].isupper() and not always_protected(word) else word


def next_argument(tex: str, position: int) -> tuple[str, int]:
    """Return the next group's content or the next token, and the position after it."""
    start = _ARGUMENT.match(tex, position)
    if start is None:
        return "", position
    if start[1] != "{":
        return start[1], start.end()
    depth = 1
    for brace in _BRACE.finditer(tex, start.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return tex[start.end() : brace.start()], brace.end()
    return tex[start.end() :], len(tex)


class _Parser:
    """The parser of one value. It counts macro expansions, so as to stop at the limits."""

    def __init__(self, reader: LatexReader, protect: bool) -> None:
        self.reader = reader
        self.protect = protect
        self.expansions = 0
        self.expanded_chars = 0

    def read(self, tex: str, depth: int, *, in_braces: bool) -> str:
        if depth > MAX_NESTING:
            raise BadValueError(f"Its braces or macros are nested more than {MAX_NESTING} deep.")
        pieces: list[str] = []
        closers: list[str] = []
        position = 0
        while token := _TOKEN.match(tex, position):
            word, sign, special, text = token.groups()
            position = token.end()
            if text:
                if _NEEDS_READING.search(text):
                    text = _LIGATURE.sub(lambda match: _LIGATURES[match[0]], decode_entities(text))
                pieces.append(self._text(text, in_braces))
            elif special == "{" and (simple := _SIMPLE_GROUP.match(tex, token.start())):
                pieces += (_GROUP_START, self._text(simple[1] or simple[2], True), _GROUP_END)
                position = simple.end()
            elif special == "{":
                inner, position = next_argument(tex, token.start())
                # BibTeX takes a group that opens with a command as one character, and does not protect it.
                if inner.startswith("\\"):
                    pieces.append(self.read(inner, depth + 1, in_braces=in_braces))
                else:
                    pieces += (_GROUP_START, self.read(inner, depth + 1, in_braces=True), _GROUP_END)
            elif special == "$":
                markup, position = self._dollars(tex, position)
                pieces.append(markup)
            elif word in _SWITCHES and word not in self.reader.macros:
                if (tag := _SWITCHES[word]) and f"</{tag}>" not in closers:
                    pieces.append(f"<{tag}>")
                    closers.append(f"</{tag}>")
            elif not special:
                markup, position = self._command(word or sign, token, depth + 1, in_braces)
                pieces.append(markup)
        return "".join(pieces + closers[::-1])

    def _text(self, text: str, in_braces: bool) -> str:
        return _WORD_START.sub(_PROTECTED, escape(text)) if in_braces and self.protect else escape(text)

    def _command(self, name: str, token: re.Match[str], depth: int, in_braces: bool) -> tuple[str, int]:
        tex, position = token.string, token.end()
        if name in self.reader.macros:
            body, position = self._expand(self.reader.macros[name], tex, position)
            spacing = " " if position == token.end() and token[0][-1].isspace() else ""
            return self.read(body, depth, in_braces=in_braces) + spacing, position
        if name == "ifmmode" and (choice := IF_IN_MATHS.match(tex, token.start())):
            return self.read(choice[2], depth, in_braces=in_braces), choice.end()
        if name in latex_quantities.NAMES and (quantity := latex_quantities.quantity_at(tex, token.start())):
            return self.read(quantity[0], depth, in_braces=in_braces), quantity[1]
        if name in _ACCENTS:
            inner, position = next_argument(tex, position)
            base = RichText(_without_groups(_Parser(self.reader, False).read(inner, depth, in_braces=False)))
            return self._text(_accented(base.as_plain().strip(), name), in_braces), position
        if name in _STYLES or name in _AROUND:
            inner, position = next_argument(tex, position)
            markup = self.read(inner, depth, in_braces=in_braces)
            if name in _STYLES:
                return f"<{_STYLES[name]}>{markup}</{_STYLES[name]}>", position
            return _AROUND[name][:1] + markup + _AROUND[name][1:], position
        if name in _VERBATIM or name in _DROPS_ARGUMENT or name == "ensuremath":
            inner, position = next_argument(tex, position)
            if name == "ensuremath":
                return self._formula(inner), position
            return escape(unescape_verbatim(inner)) if name in _VERBATIM else "", position
        if name in ("(", "[") and (formula := _BRACKET_MATH.match(tex, position)):
            return self._formula(formula[1]), formula.end()
        if name in ("kern", "raise", "lower", "hskip") and (dimension := _DIMENSION.match(tex, position)):
            return "", dimension.end()
        if name.isalpha() and name != "par" and symbol(name) is None:
            has_argument = tex.startswith("{", position) and not tex.startswith("{}", position)
            has_argument = has_argument and not token[0][-1].isspace()
            if not has_argument and (sign := rare_symbol(name)):
                return self._text(sign, in_braces), position
            self.reader.unknown.append(name)
            if has_argument:
                inner, position = next_argument(tex, position)
                return self.read(inner, depth, in_braces=in_braces), position
        return self._word(name, token, in_braces), position

    def _word(self, name: str, token: re.Match[str], in_braces: bool) -> str:
        """Return the text of a command without arguments. An unknown command gives its own name."""
        if name == "par":
            return "\n\n"
        text = symbol(name)
        text = name if text is None else text
        # TeX drops the space after `\LaTeX`, but nobody who typed one meant that.
        spacing = " " if len(text) > 2 and token[0][-1].isspace() else ""
        return self._text(text, in_braces) + spacing

    def _expand(self, macro: Macro, tex: str, position: int) -> tuple[str, int]:
        arguments = {}
        for number in range(1, macro.arguments + 1):
            arguments[f"#{number}"], position = next_argument(tex, position)
        self.expansions += 1
        self.expanded_chars += len(macro.body) + sum(macro.body.count(n) * len(arg) for n, arg in arguments.items())
        if self.expansions > MAX_EXPANSIONS or self.expanded_chars > MAX_VALUE_CHARS:
            raise BadValueError("A command from @preamble expands to more than 1 MB of text, or without end.")
        return re.sub(r"#\d", lambda match: arguments.get(match[0], ""), macro.body), position

    def _dollars(self, tex: str, position: int) -> tuple[str, int]:
        formula = _DOLLAR_MATH.match(tex, position)
        if formula is None:
            return "$", position
        is_price = formula[2][0].isdigit() and formula[2][-1] in " -" and tex[formula.end() :][:1].isdigit()
        return ("$", position) if is_price else (self._formula(formula[2]), formula.end())

    def _formula(self, tex: str) -> str:
        """Return a formula's markup, with the preamble's commands expanded."""
        for name in set(re.findall(r"\\([A-Za-z]+)", tex)) & self.reader.macros.keys():
            if not (macro := self.reader.macros[name]).arguments and len(macro.body) < 200:
                tex = f" {macro.body} ".join(re.split(rf"\\{name}(?![A-Za-z])", tex)).strip()
        markup, unknown = formula_markup(tex)
        self.reader.unknown += unknown
        return markup


def _accented(base: str, accent: str) -> str:
    if not base:
        return accent if not accent.isalpha() else ""
    letter = {"ı": "i", "ȷ": "j"}.get(base[0], base[0])
    return unicodedata.normalize("NFC", letter + _ACCENTS[accent]) + base[1:]


def unescape_verbatim(text: str) -> str:
    """Unescape a URL or DOI from a TeX file, in which only `\\_`, `\\%`, `\\&` and `\\#` are escapes."""
    return re.sub(r"\{\\([_%&#])\}|\\([_%&#])", lambda match: match[1] or match[2], text) if "\\" in text else text
