"""Text as LaTeX that typesets it and does nothing else."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from .latex_reading import AS_WRITTEN, LatexReader
from .leftovers import mended
from .maths import formula_as_text, is_formula
from .richtext import RichText, always_protected, escape
from .symbols import ACCENTS, PLAIN_MATHS

# BibTeX counts `\{` as a brace, so braces are written as named commands.
_SPECIALS = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}", "`": r"\textasciigrave{}", "<": r"\textless{}", ">": r"\textgreater{}",
    "|": r"\textbar{}", "\n\n": r"\par ", "\n": " ",
}  # fmt: skip
_PUNCTUATION = {"–": "--", "—": "---", "“": "``", "”": "''", "‘": "`"}
_COMMANDS = {"i": "emph", "b": "textbf", "sc": "textsc", "code": "texttt", "sub": "textsubscript",
             "sup": "textsuperscript"}  # fmt: skip
_TAGS = {tag: (f"\\{command}{{", "}") for tag, command in _COMMANDS.items()}
_ACCENT_COMMANDS = {mark: command for command, mark in ACCENTS.items() if command != "h"}

_SPECIAL = re.compile(r"\n\n|[\n&%$#_\\{}~^`<>|]")
_AS_IT_IS = re.compile(r"(?:[A-Za-z0-9 .,:;()/]++|-(?!-))*+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Neighbours that TeX would fuse into one sign.
_FUSING = re.compile(r"(?<=[-–—])(?=[-–—])|(?<=['”])(?=['”])|(?<=[“‘!?])(?=[“‘])")
_WORD_WITH_CAPITAL = re.compile(
    r"((?<![^\W_])(?!(?:[a-z]+|[A-Z][a-z]+)(?![^\W_]))(?:[B-Z][A-Z]*&[B-Z][A-Z]*(?![^\W_])|[^\W_]+))"
)


def text_as_latex(text: str, *, unicode: bool = False) -> str:
    """Escape text for LaTeX. Without `unicode`, use a character's TeX spelling if it has one, as 8-bit BibTeX needs."""
    if _AS_IT_IS.fullmatch(text):
        return text
    return _escaped(text, unicode) + _ending(escape(text))


def _ending(markup: str) -> str:
    return "" if mended(markup) == markup else AS_WRITTEN


def _escaped(text: str, unicode: bool) -> str:
    if _AS_IT_IS.fullmatch(text):
        return text
    text = _FUSING.sub("{}", _SPECIAL.sub(lambda match: _SPECIALS[match[0]], text))
    if unicode or text.isascii():
        return text
    return _NOT_ASCII.sub(lambda match: _spelling(match[0]), text)


def as_latex(rich: RichText, *, unicode: bool = False, protect_case: bool = False) -> str:
    """Return rich text as LaTeX. `protect_case` puts braces round the capitals that a BibTeX style must not lower."""

    if not rich:
        return ""

    def words(text: str) -> str:
        parts = _WORD_WITH_CAPITAL.split(text) if protect_case else [text]
        pieces, plain = [], ""
        for index, part in enumerate(parts):
            if index % 2 and always_protected(part):
                pieces += [_escaped(plain, unicode), f"{{{_escaped(part, unicode)}}}"]
                plain = ""
            else:
                plain += part
        return "".join(pieces) + _escaped(plain, unicode)

    def formula(tex: str) -> str:
        if not is_formula(tex):
            return text_as_latex(formula_as_text(tex), unicode=unicode)
        return f"{{${tex}$}}" if protect_case else f"${tex}$"

    tex = rich.render(words, formula, _TAGS | {"keep": ("{", "}")} if protect_case else _TAGS)
    return tex + _ending(rich.markup.replace("<keep>", "").replace("</keep>", ""))


@lru_cache(maxsize=4096)
def _spelling(character: str) -> str:
    """Return a character's LaTeX spelling, or the character itself if none reads back and works without a package."""
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base.isascii() and base.isalpha() and all(mark in _ACCENT_COMMANDS for mark in marks):
        tex = r"\i" if base == "i" and unicodedata.combining(marks[-1]) == 230 and len(marks) == 1 else base
        for mark in marks:
            command = _ACCENT_COMMANDS[mark]
            tex = f"\\{command}{{{tex}}}" if command.isalpha() or len(tex) > 1 else f"\\{command}{tex}"
        tex = f"{{{tex}}}"
    else:
        tex = _OWN_SPELLINGS.get(character) or get_builtin_uni2latex_dict().get(ord(character), character)
        tex = re.sub(r"^\\ensuremath\{(.*)\}$", r"$\1$", tex)
        tex = f"{{{tex}}}" if tex.startswith(("\\", "$")) else character
    reader = LatexReader()
    reads_back = reader.plain(tex) == character and not reader.unknown
    return tex if reads_back and not _needs_package(character, tex) else character


def _needs_package(character: str, tex: str) -> bool:
    if "$" in tex:
        return not PLAIN_MATHS.issuperset(re.findall(r"\\([A-Za-z]+)", tex))
    return "CYRILLIC" in unicodedata.name(character, "") or character in "ƕƞəɸʔʞ♩♭♮♯\N{WORD JOINER}"


_OWN_SPELLINGS = {"ε": r"$\varepsilon$", "ϵ": r"$\epsilon$", "√": r"$\surd$", "⋅": r"$\cdot$", "′": r"$\prime$"}
