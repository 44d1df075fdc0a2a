"""The Markdown, HTML and TeX that people put into a site's values.

A Markdown parser would take the stars after two authors' names for emphasis, and the backslashes out of a formula.
"""

import re

from catalog.bibliography.folding import tidy
from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.richtext import decode_entities

_LINK = re.compile(r"(!?)\[([^\[\]]{0,1000})\]\((?:[^()\s]|\([^()\s]{0,100}\)){0,2000}\)(?:\{:[^{}]{0,100}\})?")
_BOLD = re.compile(r"(?<![\w*\\])(\*\*|__)(?=[^\s,])((?:(?!\1).){1,1000}+\*?)(?<=\S)\1(?!\w)")
_ITALIC = re.compile(r"(?<![\w*\\>^${}])([*_])(?=[^\s,*_{])((?:(?!\1).){1,1000}+)(?<=[^\s^])\1(?![\w*{])")
_LAYOUT_TAG = re.compile(r"</?(?:a|b|strong|u|ins|span|font|mark|small|img|div|center)\b[^<>]{0,2000}>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"</?br ?/?>", re.IGNORECASE)
_TEX = re.compile(r"""\\["'`^~][{A-Za-z]|\{\\[A-Za-z]{1,2}[ {}]|\\[cvuHk]\{|\\&|\\(?:emph|text\w\w)\{|(?<!\S)\{[A-Z]""")
_RAISED = re.compile(r"<sup>([^<>]{0,40})</sup>|\$?\^\{?([*†‡])\}?\$?", re.IGNORECASE)
_BRACED_LETTER = re.compile(r"\{([^\W\d])\}")
# A line below the names that explains their marks, such as "* Equal contribution".
_LEGEND = re.compile(
    r"(?:^[ \t]*+|[(\[])[*†‡#§ :=]{0,8}(?:denotes |indicates |these authors )?"
    r"(?:co-?(?:first|corresponding|senior)|equal(?:ly)? contrib|contributed equally|corresponding author).*",
    re.IGNORECASE | re.MULTILINE,
)


def as_html(text: str) -> str:
    """Return a title or abstract with its italics as HTML, and without the links and bold type of the site's design."""
    text = _undecorated(text)
    if _TEX.search(text) and "<" not in text:
        return LatexReader().rich(text).markup
    return _ITALIC.sub(r"<i>\2</i>", text)


def as_plain(text: str) -> str:
    return tidy(from_exporter(as_html(text)).as_plain())


def as_names(text: str) -> str:
    """Return a list of names without markup. The marks of equal contribution stay."""
    text = _RAISED.sub(lambda mark: re.sub(r"[^*†‡]", "", decode_entities(mark[1] or mark[2] or "")), text)
    text = _LEGEND.sub("", _undecorated(text))
    text = re.sub(
        r"</?(?:i|em)>|\*\*(?=\w)|(?<=[^\W\d])#", "", _BRACED_LETTER.sub(r"\1", text) if "\\" not in text else text
    )
    text = re.sub(r"(?<![\w*])([*_])([^\W\d][^*_,;]{1,60})(?<=\S)\1(?!\w)", r"\2", text)
    # YAML wraps a long list anywhere, so a line end parts two names only where nothing else does.
    if re.search(r"[,;]| and ", text.partition("\n")[0]):
        text = tidy(text)
    return (LatexReader().grouped(text) if "\\" in text else decode_entities(text)).strip(" \n,;:")


def _undecorated(text: str) -> str:
    text = _LINK.sub(lambda link: "" if link[1] else link[2], _LINE_BREAK.sub("\n", text))
    return _LAYOUT_TAG.sub("", _BOLD.sub(r"\2", text)).replace("\\*", "*").replace("\\#", "#").strip()
