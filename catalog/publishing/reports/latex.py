"""A report as a whole LaTeX document, whose lists can also be pasted into another."""

from collections.abc import Iterator
from urllib.parse import quote

from catalog.bibliography.latex_fallbacks import LatexFallbacks
from catalog.bibliography.latex_writing import as_latex, text_as_latex
from catalog.bibliography.richtext import TAGS, RichText, escape

from ..citations.spans import Span
from .document import Entry, Report, Table

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=25mm]{geometry}
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
\usepackage{amsmath,amssymb}
\usepackage[hyphens]{url}
\usepackage[hidelinks]{hyperref}
\usepackage{longtable}
\urlstyle{same}
\raggedright"""
_KEPT_IN_URL = "%/:?#[]@!&'()*+,;=~"


def write(report: Report) -> bytes:
    lines = [rf"\section*{{{text_as_latex(report.title)}}}"]
    lines += [rf"\par\noindent {text_as_latex(line)}" for line in report.details]
    lines += _table(report.counts) if report.counts else []
    lines += [rf"\par\medskip\noindent {text_as_latex(note)}" for note in report.notes]
    for section in report.sections:
        lines += ["", rf"\subsection*{{{text_as_latex(section.heading)}}}"] if section.heading else [""]
        lines += _list(list(section.entries), counts_up=report.counts_up)
    body = "\n".join(lines)
    return "\n".join(
        [_PREAMBLE, r"\begin{document}", *LatexFallbacks().newly_needed(body), body, r"\end{document}", ""]
    ).encode()


def _list(entries: list[Entry], *, counts_up: bool) -> Iterator[str]:
    if not entries:
        return
    environment = "enumerate" if counts_up else "itemize"
    yield rf"\begin{{{environment}}}"
    if counts_up and entries[0].label != "1":
        yield rf"\setcounter{{enumi}}{{{int(entries[0].label) - 1}}}"
    for label, spans in entries:
        entry = "".join(map(_span, spans))
        item = rf"\item[{{[{text_as_latex(label)}]}}]" if label and not counts_up else r"\item"
        yield f"{item} {{}}{entry}" if entry.startswith("[") else f"{item} {entry}"
    yield rf"\end{{{environment}}}"


def _table(table: Table) -> Iterator[str]:
    """Yield the lines of a table of numbers, whose last row holds the totals."""
    # The braces keep a bracket or a star that opens the next row from being read as an option of the line break.
    header, *rows, totals = ("{}" + " & ".join(map(text_as_latex, row)) + r" \\" for row in (table.header, *table.rows))
    numbers = len(table.header) - 1
    yield rf"\begin{{longtable}}[l]{{@{{}}p{{42mm}}*{{{numbers}}}{{r}}@{{}}}}"
    yield from (header, r"\hline", *rows, r"\hline", totals, r"\end{longtable}")


def _span(span: Span) -> str:
    if span.url:
        url = quote(span.url, _KEPT_IN_URL)
        return rf"\url{{{url}}}" if span.text == span.url else rf"\href{{{url}}}{{{text_as_latex(span.text)}}}"
    markup = escape(span.text)
    for tag in reversed(TAGS):
        markup = f"<{tag}>{markup}</{tag}>" if tag in span.tags else markup
    return as_latex(RichText(markup))
