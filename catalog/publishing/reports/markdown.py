"""A report as Markdown that CommonMark, GitHub and pandoc all read alike."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from catalog.bibliography.folding import tidy

from ..citations.spans import Span, without_formulas
from .document import Report, Table

_SPECIAL = re.compile(r"[\\`*_\[\]{}|~^$@<]|&(?=#?\w+;)|#(?= *$)")
# Some Markdown dialects have no backslash escape for these, and would take them for HTML.
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_OPENS_A_BLOCK = re.compile(r"^(?:[-+#>=:]|\(?(?:\d+|[a-z]|[ivxlIVXL]{2,})[.)](?= ))")
_STARS = {"i": "*", "b": "**"}


def write(report: Report) -> bytes:
    lines = [f"# {_text(report.title)}", ""]
    for line in report.details:
        lines += [_text(line), ""]
    lines += [*_table(report.counts), ""] if report.counts else []
    for note in report.notes:
        lines += [_text(note), ""]
    for section in report.sections:
        lines += [f"## {_text(section.heading)}", ""] if section.heading else []
        for label, spans in section.entries:
            entry = _OPENS_A_BLOCK.sub(
                lambda start: f"{start[0][:-1]}\\{start[0][-1]}", "".join(_pieces(without_formulas(spans)))
            )
            # Markdown's own lists can only count up.
            marker = f"{label}." if report.counts_up else f"- \\[{label}\\]" if label else "-"
            lines.append(f"{marker} {entry}")
        lines.append("")
    return "\n".join(lines).encode()


def _table(table: Table) -> list[str]:
    header, *rows = (f"| {' | '.join(_text(tidy(cell)) for cell in row)} |" for row in (table.header, *table.rows))
    return [header, "| --- |" + "".join(" ---: |" for _name in table.header[1:]), *rows]


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), text)


def _pieces(spans: list[Span]) -> Iterator[str]:
    edge = Span(" ")
    for before, span, after in zip([edge, *spans], spans, [*spans[1:], edge], strict=False):
        text = _text(span.text)
        inner = text.strip()
        if span.url:
            url = re.sub(r"[][()]", lambda match: quote(match[0]), span.url)
            yield f"<{url}>" if span.text == url else f"[{text}]({url})"
        elif tags := inner and [tag for tag in ("code", "sub", "sup", "i", "b") if tag in span.tags]:
            # Asterisks mark emphasis only beside a space or punctuation, and not beside other asterisks.
            stands_free = _is_gap(before, before.text[-1:]) and _is_gap(after, after.text[:1])
            marked = inner
            for tag in tags:
                stars = _STARS.get(tag) if stands_free else None
                marked = f"{stars}{marked}{stars}" if stars else f"<{tag}>{marked}</{tag}>"
            yield text.replace(inner, marked, 1)
        else:
            yield text.removesuffix("!") + "\\!" if after.url and text.endswith("!") else text


def _is_gap(neighbour: Span, character: str) -> bool:
    return character == " " or (character in tuple(".,;:?!()“”") and not neighbour.tags)
