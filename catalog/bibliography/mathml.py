"""MathML's elements as text with subscripts and superscripts, which is all that a title's formulas need."""

import re
import unicodedata

ELEMENTS = frozenset(
    """mi mn mo ms mtext mspace mrow mstyle mpadded mphantom menclose mfenced mfrac msqrt mroot msub msup msubsup mover
    munder munderover mmultiscripts mprescripts none semantics annotation annotation-xml""".split()
)

# An empty element must hold its place among its parent's children. Tidying takes these control characters out again.
_EMPTY, _PRESCRIPTS = "\x04", "\x05"
_TOKENS = {"mi", "mn", "mo", "ms", "mtext"}
_INVISIBLE_OPERATOR = re.compile("[\u2061-\u2064]")
_MARKS = {
    **dict.fromkeys("¯‾―-_", "\u0304"), **dict.fromkeys("^ˆ", "\u0302"), **dict.fromkeys("~˜∼", "\u0303"),
    "˙": "\u0307", ".": "\u0307", "¨": "\u0308", "→": "\u20d7",
}  # fmt: skip


def element_as_markup(name: str, children: list[str]) -> str:
    """Return the rich-text markup of a MathML element, given the markup of its children."""
    if name in _TOKENS:
        text = _INVISIBLE_OPERATOR.sub("", "".join(children))
        return (text if name == "mtext" else text.strip()) or _EMPTY
    # Space between the children only lays out the XML.
    return _laid_out(name, [child for child in children if child.strip()]) or _EMPTY


def _laid_out(name: str, parts: list[str]) -> str:
    match name, parts:
        case "annotation" | "annotation-xml" | "mphantom", _:
            return ""
        case "mspace", _:
            return f"{_EMPTY} "
        case "mprescripts", _:
            return _PRESCRIPTS
        case "msqrt", _:
            return f"√{''.join(parts)}"
        case "mroot", [base, degree]:
            return f"<sup>{degree}</sup>√{base}"
        case "mfrac", [above, below]:
            return f"{_as_one_term(above)}/{_as_one_term(below)}"
        case "mfenced", _:
            return f"({','.join(parts)})"
        case "mover", [base, mark] if mark in _MARKS or (len(mark) == 1 and unicodedata.combining(mark)):
            return base + _MARKS.get(mark, mark)
        case "msup" | "mover", [base, above]:
            return f"{base}<sup>{above}</sup>"
        case "msub" | "msubsup" | "munder" | "munderover" | "mmultiscripts", [base, *scripts]:
            divide = scripts.index(_PRESCRIPTS) if _PRESCRIPTS in scripts else len(scripts)
            return _scripts(scripts[divide + 1 :]) + base + _scripts(scripts[:divide])
    return "".join(parts)


def _scripts(scripts: list[str]) -> str:
    """Return the markup of subscripts and superscripts that are listed in turn."""
    tags = ["sub", "sup"] * len(scripts)
    return "".join(f"<{tag}>{script}</{tag}>" for tag, script in zip(tags, scripts, strict=False) if script != _EMPTY)


def _as_one_term(markup: str) -> str:
    return f"({markup})" if re.search(r".[-+−±]", markup) else markup
