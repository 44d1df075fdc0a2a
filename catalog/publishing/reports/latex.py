"""A report as a whole LaTeX document, whose lists can also be pasted into another."""

from urllib.parse import quote

from catalog.bibliography.latex_fallbacks import LatexFallbacks
from catalog.bibliography.latex_writing import as_latex, text_as_latex
from catalog.bibliography.richtext import TAGS, RichText, escape

from ..citations.spans import Span
from .options import Report

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=25mm]{geometry}
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
\usepackage{amsmath,amssymb}
\usepackage[hyphens]{url}
\usepackage[hidelinks]{hyperref}
\urlstyle{same}
\raggedright"""
_KEPT_IN_URL = "%/:?#[]@!&'()*+,;=~"


def write(report: Report) -> bytes:
    lines = [rf"\section*{{{text_as_latex(report.title)}}}"]
    environment = "enumerate" if report.numbered else "itemize"
    for section in report.sections:
        lines += ["", rf"\subsection*{{{text_as_latex(section.heading)}}}"] if section.heading else [""]
        lines.append(rf"\begin{{{environment}}}")
        if report.numbered and section.first_number > 1:
            lines.append(rf"\setcounter{{enumi}}{{{section.first_number - 1}}}")
        for spans in section.entries:
            entry = "".join(map(_span, spans))
            lines.append(rf"\item {{}}{entry}" if entry.startswith("[") else rf"\item {entry}")
        lines.append(rf"\end{{{environment}}}")
    body = "\n".join(lines)
    return "\n".join(
        [_PREAMBLE, r"\begin{document}", *LatexFallbacks().newly_needed(body), body, r"\end{document}", ""]
    ).encode()


def _span(span: Span) -> str:
    if span.url:
        url = quote(span.url, _KEPT_IN_URL)
        return rf"\url{{{url}}}" if span.text == span.url else rf"\href{{{url}}}{{{text_as_latex(span.text)}}}"
    markup = escape(span.text)
    for tag in reversed(TAGS):
        markup = f"<{tag}>{markup}</{tag}>" if tag in span.tags else markup
    return as_latex(RichText(markup))
