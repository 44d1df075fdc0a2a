"""Markup that reached an exporter as plain text, and so stands spelt out in a value: tags, entities and formulas.

Publishers hand these to Crossref, and reference managers pass them on, escaped for whatever format they write.
"""

import re

from .folding import without_controls
from .formula_reading import formula_markup
from .richtext import RichText, decode_entities, markup_from_html, unescape

_HINT = re.compile(r"\$|&amp;#?\w+;|&lt;[/A-Za-z]|\\[(d]|[_^] ?\{|\[[Ss]u[bp] ")
_ESCAPED_TAG = re.compile(
    r"&(?:amp;)?lt;(/?(?:i|b|em|strong|su[bp]|inf|scp?|p|span|title|(?:mml|jats):[\w-]+)(?: [^&<>]{0,300})?)"
    r"&(?:amp;)?gt;",
    re.IGNORECASE,
)
_TWICE_ESCAPED = re.compile(r"&amp;(?=(?:amp|lt|gt|quot|apos|nbsp|#\d+|#x\w+);)", re.IGNORECASE)

# Crossref drops the spaces round an element. These are words that cannot be part of a formula, as `Si` or `m` can.
_WORD_BEFORE = r"(?:\b(?:[a-z]{2,30}|[A-Z][a-z]{2,30}|[A-Z]{3,9}|On|Of|An|^A)|[a-z][,:;])"
_WORD_AFTER = r"(?=(?!(?:th|st|nd|rd|mol)\b)(?:[a-z]{2,}|[A-Z][a-z]{2,}|[kMGT]eV)\b)"
_MATHML = r"(?i:<(?:mml:)?math\b[^<>]{0,300}>)\s*"
_MATHML_END = r"(?i:(?<=>)\s*</(?:mml:)?math>)"
_BARE_SCRIPT = r"<(?:mml:)?msu[bp]\w*>\s*<(?:mml:)?mrow(?: ?/>|>\s*</)"  # It belongs to the word before it.
_SPACING = [
    (re.compile(rf"({_WORD_BEFORE})(?={_MATHML}<)(?!{_MATHML}(?:<(?:mml:)?mrow>\s*)?{_BARE_SCRIPT})"), r"\1 "),
    (re.compile(rf"({_MATHML_END}){_WORD_AFTER}"), r"\1 "),
    # The layout of the XML leaves a space before a hyphen.
    (re.compile(rf"({_MATHML_END})\s+(?=-\S)"), r"\1"),
    # Italics in the midst of letters are a name or a phrase, if they have a capital or several words.
    (re.compile(rf"({_WORD_BEFORE})(<i>(?:[A-Z][a-z.]|[a-z]+ )[^<>]{{2,80}}</i>){_WORD_AFTER}"), r"\1 \2 "),
    (re.compile(rf"({_WORD_BEFORE})(?=<i>[A-Z][a-z.][^<>]{{2,80}}</i>(?!\w))"), r"\1 "),
]

# Springer sends each formula as a whole LaTeX document.
_DOCUMENT = re.compile(r"\\documentclass[^$<]{0,600}?\\begin\{document\}\s*([^<]{1,1000}?)\s*\\end\{document\}")
_FORMULA = re.compile(
    r"<math>[^<]*</math>|\$\$(?P<display>[^$<]{1,1000})\$\$|\\\((?P<bracketed>[^$<]{1,1000}?)\\\)"
    r"|\$(?P<inline>[^$<]{1,1000})\$"
)
# Without a command, text between two dollar signs is a formula only if it is no price, word or shell variable.
_LIKE_A_FORMULA = re.compile(r" ?[A-Za-z] ?|(?:[A-Za-z(\[|_^{]|\d(?=.*[_^{=]))(?:.*[\w)\]}|*'+])?(?:(?<=\^)-)?")
_LONG_WORD = re.compile(r"(?<![{A-Za-z])[A-Za-z]{4}|[a-z]{2} [a-z]{2}")
_SCRIPT = re.compile(
    r"<math>[^<]*</math>|\[(?P<tag>[Ss]u[bp]) (?P<bracketed>[^\s\[\]<]{1,20})\]"  # AIP's `Al[sub x]`.
    r"|(?<=[\w)])(?P<sign>[_^]) ?\{ ?(?P<braced>(?:(?![A-Za-z]{4})[\w.+\x03-]){1,20})\}"
)


def from_exporter(text: str) -> RichText:
    """Parse a value of a format that is not TeX. It may hold HTML, JATS, MathML, and formulas between dollar signs."""
    return RichText.normalised(_with_formulas(_tags_as_markup(without_controls(text))))


def mended(markup: str) -> str:
    """Return the markup with any markup that is spelt out in its text parsed too."""
    if not _HINT.search(markup):
        return markup
    if "&" in markup:
        # A real formula must stay escaped, or `a<b` in it could open a tag.
        parts = re.split(r"(<math>[^<]*</math>)", markup)
        markup = _tags_as_markup("".join(part if part.startswith("<math>") else unescape(part) for part in parts))
    return _with_formulas(markup)


def _tags_as_markup(text: str) -> str:
    if "&" in text:
        text = _TWICE_ESCAPED.sub("&", text.replace("&Amp;", "&amp;"))
        if "lt;/" in text:
            text = _ESCAPED_TAG.sub(lambda tag: f"<{decode_entities(tag[1])}>", text)
    if "</" in text:
        for pattern, spaced in _SPACING:
            text = pattern.sub(spaced, text)
    return markup_from_html(text)


def _with_formulas(markup: str) -> str:
    if not _HINT.search(markup):
        return markup
    return _SCRIPT.sub(_script, _with_delimited_formulas(_DOCUMENT.sub(r"\1", markup)))


def _with_delimited_formulas(markup: str) -> str:
    pieces = []
    copied = position = 0
    while found := _FORMULA.search(markup, position):
        position = found.start() + 1  # The dollar sign that ends a mere price may open a formula.
        if accepted := _formula(found):
            replacement, position = accepted
            pieces += [markup[copied : found.start()], replacement]
            copied = position
    return "".join(pieces) + markup[copied:]


def _formula(found: re.Match[str]) -> tuple[str, int] | None:
    """Return a match's markup and where it ends, or None if it is no formula."""
    if found.lastgroup is None:
        return found[0], found.end()
    tex = without_controls(unescape(found[found.lastgroup]))
    markup, unknown = formula_markup(tex)
    if not markup or not _is_meant_as_formula(found, tex, unknown):
        return None
    return markup, _after_echo(markup, found) if found.lastgroup == "display" else found.end()


def _is_meant_as_formula(found: re.Match[str], tex: str, unknown_commands: list[str]) -> bool:
    before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 1]
    if tex[:1].isdigit() and after.isdigit():  # The second dollar sign opens another price.
        return False
    if re.search(r"\\[A-Za-z]", tex):
        return not unknown_commands or found.lastgroup == "display"
    if _LONG_WORD.search(tex):
        return False
    if found.lastgroup != "inline":
        return bool(_LIKE_A_FORMULA.fullmatch(tex.strip())) or tex.strip().isdigit()
    is_within_word = before.isalnum() and tex[:1] not in "_^{"  # As in `A$AP` and `US$`.
    return not is_within_word and bool(_LIKE_A_FORMULA.fullmatch(tex))


def _after_echo(markup: str, found: re.Match[str]) -> int:
    """Return where a formula ends, with the plain copy that Springer may put after it: `$$\\alpha$$ α -stable`."""
    letters = " ?".join(map(re.escape, RichText(markup).as_plain().replace(" ", "")[:100]))
    echo = re.compile(rf" {letters}(?: (?=-\w)|(?= |$))").match(found.string, found.end()) if letters else None
    return echo.end() if echo else found.end()


def _script(found: re.Match[str]) -> str:
    if found.lastgroup is None:
        return found[0]
    tag = found["tag"].lower() if found["tag"] else "sub" if found["sign"] == "_" else "sup"
    return f"<{tag}>{found['bracketed'] or found['braced']}</{tag}>"
