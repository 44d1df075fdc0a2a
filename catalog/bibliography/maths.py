"""A formula's TeX as plain text and as MathML."""

import html
import re
from functools import lru_cache

from .formula_syntax import is_well_formed
from .symbols import ACCENTS, symbol

MAX_FORMULA_CHARS = 1000

_FUNCTIONS = "log ln lg exp sin cos tan sinh cosh tanh min max lim sup inf det dim ker deg gcd arg mod bmod Pr".split()
_LAYOUT = """mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak mathscr boldsymbol bm operatorname text textrm
    textit textbf textsf texttt textsc emph mbox rm it bf sf tt cal left right big Big bigg Bigg textstyle displaystyle
    scriptstyle frac tfrac dfrac binom underline mathop mathrel mathbin mathord stackrel overset limits""".split()
_OVER = {
    "bar": "=", "overline": "=", "hat": "^", "widehat": "^", "tilde": "~", "widetilde": "~", "dot": ".", "ddot": '"',
    "check": "v", "acute": "'", "grave": "`", "breve": "u",
}  # fmt: skip
_MARKS = {command: ACCENTS[accent] for command, accent in _OVER.items()} | {"vec": "\u20d7", "not": "\u0338"}
_WORDS = {name: f" {name} " for name in _FUNCTIONS} | dict.fromkeys(_LAYOUT, "") | {"sqrt": "√", "|": "‖"}

_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_MARKED = re.compile(rf"\\({'|'.join(_MARKS)})(?![A-Za-z])\s*(\{{?\s*(?:\\[A-Za-z]+|[^\\{{}}]))")
_FRACTION = re.compile(r"\\[td]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_FUNCTION_NAME = re.compile(rf"<mi>({'|'.join(_FUNCTIONS)})</mi>")
_MATHML_TAGS = set(
    """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover mstyle mpadded
    menclose""".split()
)
_MATHML_ATTRIBUTES = {
    "*": {"mathvariant", "stretchy", "fence", "accent", "linethickness", "width", "form", "lspace", "rspace"}
}


@lru_cache(maxsize=4096)
def is_formula(tex: str) -> bool:
    """Tell whether this is mathematics and nothing else, so that it may be written to a TeX file as it is."""
    bare = _COMMAND.sub("", tex)
    return (
        0 < len(tex) <= MAX_FORMULA_CHARS
        and tex.isascii()
        and not re.search(r"[%#&$\\]|\^\^|[_^]\s*(?:[_^}]|$)", _COMMAND.sub("x", tex))
        and balanced(bare)
        and balanced(tex)
        and all(map(is_known_command, _COMMAND.findall(tex)))
        and is_well_formed(tex)
    )


def is_known_command(name: str) -> bool:
    return name in _WORDS or name in _MARKS or symbol(name) is not None


def balanced(text: str) -> bool:
    """Tell whether the braces in the text pair up, counting escaped ones too."""
    depth = 0
    for brace in re.findall(r"[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


@lru_cache(maxsize=4096)
def formula_as_text(tex: str) -> str:
    def spell(match: re.Match[str]) -> str:
        if match[1] is None:
            return " " if match[0] == "~" else ""
        text = _WORDS.get(match[1], symbol(match[1]))
        return match[1] if text is None else text

    tex = _MARKED.sub(lambda match: match[2] + _MARKS[match[1]], tex.replace("^\\circ", "°"))
    tex = _FRACTION.sub(r"\1/\2", tex)
    text = " ".join(re.sub(r"\\([A-Za-z]+|.)\s*|[{}_^~]", spell, tex).split())
    return text.replace("( ", "(")


@lru_cache(maxsize=4096)
def formula_as_mathml(tex: str) -> str:
    import nh3  # These take a while to load, and only pages need them.
    from latex2mathml.converter import convert

    try:
        mathml = convert(tex)
    except Exception:  # noqa: BLE001 - latex2mathml's errors share no base class, and include bare StopIteration.
        return html.escape(formula_as_text(tex))
    mathml = _FUNCTION_NAME.sub(r'<mo lspace="0.17em" rspace="0.17em">\1</mo>', mathml)  # Or "n log n" runs together.
    return nh3.clean(mathml, tags=_MATHML_TAGS, attributes=_MATHML_ATTRIBUTES)
