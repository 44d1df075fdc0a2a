"""Definitions that let exported text compile in a LaTeX document without any package.

Each takes effect only where the document has none of its own: with amssymb loaded, it prints the real thing.
"""

import re
from functools import lru_cache

from anyascii import anyascii

from .latex_writing import text_as_latex
from .symbols import PLAIN_MATHS, symbol

_ONLY_IN_T1 = """DH dh DJ dj TH th NG ng guillemotleft guillemotright guillemetleft guillemetright guilsinglleft
    guilsinglright quotedblbase quotesinglbase""".split()
_FROM_PACKAGES = {
    "mathbb": r"{\mathbf}", "mathfrak": r"{\mathrm}", "mathscr": r"{\mathcal}", "operatorname": r"{\mathrm}",
    "boldsymbol": "[1]{{#1}}", "bm": "[1]{{#1}}", "text": r"{\textrm}", "tfrac": r"{\frac}", "dfrac": r"{\frac}",
    "binom": r"[2]{{#1\choose#2}}", "overset": r"{\stackrel}", "mod": r"{\bmod}",
}  # fmt: skip
_COMMAND_OR_CHARACTER = re.compile(r"\\[A-Za-z]+|[^\x00-\x7f]")


class LatexFallbacks:
    """The fallback definitions of one exported file. Each is given once, however many texts need it."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def newly_needed(self, tex: str) -> list[str]:
        """Return the definitions that `tex` needs and that no earlier call has returned."""
        if tex.isascii() and "\\" not in tex:
            return []
        new = set(_COMMAND_OR_CHARACTER.findall(tex)) - self._seen
        self._seen |= new
        return list(filter(None, map(_fallback, sorted(new))))


@lru_cache(maxsize=4096)
def _fallback(token: str) -> str:
    if not token.startswith("\\"):
        # Under this name pdfLaTeX looks for a character's meaning. XeLaTeX and LuaLaTeX go straight to the font.
        return _provided(rf"u8:\detokenize{{{token}}}", f"{{{_in_ascii(token)}}}")
    name = token[1:]
    if name == "k" or name in _ONLY_IN_T1:
        borrow = r"\UseTextAccent" if name == "k" else r"\UseTextSymbol"
        return rf"\ProvideTextCommandDefault{{{token}}}{{{borrow}{{T1}}{{{token}}}}}"
    if name in _FROM_PACKAGES:
        return _provided(name, _FROM_PACKAGES[name])
    text = symbol(name)
    if name in PLAIN_MATHS or text is None or text_as_latex(text).strip("{}") == token:
        return ""
    return _provided(name, rf"{{{{\textrm{{{_in_ascii(text)}}}}}}}")


def _provided(name: str, definition: str) -> str:
    """Return a \\providecommand for `name`. It uses \\csname, or importers would take the fallback as its meaning."""
    return rf"\expandafter\providecommand\csname {name}\endcsname{definition}"


def _in_ascii(text: str) -> str:
    return text_as_latex(anyascii(text))
