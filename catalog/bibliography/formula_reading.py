"""A formula's TeX as rich-text markup, in plain LaTeX whichever publisher's dialect it came in."""

import re

from .folding import tidy
from .latex_quantities import without_quantities
from .maths import formula_as_text, is_formula, is_known_command
from .richtext import escape
from .symbols import plain_command, rare_symbol

# Physical Review writes a sign or an accented letter twice: for a formula, and for text.
IF_IN_MATHS = re.compile(r"\\ifmmode(?![A-Za-z])\s*(.{0,200}?)\\else(?![A-Za-z])\s*(.{0,200}?)\\fi\b(?:\{\}| ?)", re.S)

_SYNONYMS = {
    # AMS-TeX, as MathSciNet and zbMATH write it.
    "Bbb": r"\mathbb", "bold": r"\mathbf", "germ": r"\mathfrak", "frak": r"\mathfrak", "scr": r"\mathscr",
    "Cal": r"\mathcal", "roman": r"\mathrm", "ssf": r"\mathsf", "sp": "^", "sb": "_",
    # Springer and Physical Review.
    "varvec": r"\boldsymbol", "pmb": r"\boldsymbol", "mathbit": r"\boldsymbol", "hbox": r"\mbox",
    "textnormal": r"\textrm", "mathds": r"\mathbb", "mathbbm": r"\mathbb",
    # NASA ADS writes this inside a formula too.
    "ensuremath": "",
}  # fmt: skip
_SPACING = re.compile(
    r"\\(?:phantom\{\\rule\{[^{}]*\}\{[^{}]*\}\}|hspace\*?\{[^{}]*\})"
    r"|(?P<shift>\\(?:m?kern|raise|lower)\s*-?[\d.]+\s*(?:em|ex|pt|mu))"
)
_BOXED_FORMULA = re.compile(r"\\[hm]box\s*\{\$([^$]{1,200})\$\}")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_SCRIPT = re.compile(r"(?:\{\})?([_^])(?:(\w|[*+-])|\{(?:\\(?:mbox|text|mathrm|textrm|rm)\b\s*)?\{?([\w .,*+-]+)\}?\})")
_SIGN_OR_NUMBER = re.compile(r"\\[A-Za-z]+|[^A-Za-z\\_^{}]*|\^\{?\\circ\}?")


def formula_markup(tex: str) -> tuple[str, list[str]]:
    """Return a formula's markup and its unknown commands. Only a valid one that text cannot show becomes <math>."""
    tex = tidy(_in_plain_latex(tex) if "\\" in tex else tex)
    if script := _SCRIPT.fullmatch(tex):
        tag = "sub" if script[1] == "_" else "sup"
        return f"<{tag}>{(script[2] or script[3]).strip()}</{tag}>", []
    if is_formula(tex) and not _SIGN_OR_NUMBER.fullmatch(tex):
        return f"<math>{escape(tex)}</math>", []
    return escape(formula_as_text(tex)), [name for name in _COMMAND.findall(tex) if not is_known_command(name)]


def _in_plain_latex(tex: str) -> str:
    tex = without_quantities(IF_IN_MATHS.sub(r"\1 ", tex))
    tex = _SPACING.sub(lambda found: "{}" if found["shift"] else r"\,", tex)
    return _COMMAND.sub(_respelled, _BOXED_FORMULA.sub(r"{\1}", tex))


def _respelled(command: re.Match[str]) -> str:
    name = command[1]
    if name in _SYNONYMS:
        return _SYNONYMS[name]
    if is_known_command(name) or (sign := rare_symbol(name)) is None:
        return command[0]
    return plain_command(sign) or (f"\\{sign}" if sign in "{}%#&$_" else sign)
