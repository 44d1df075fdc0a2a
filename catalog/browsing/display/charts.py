"""The geometry of bar charts. Lengths are percentages, so that a chart fits any width while its text keeps its size."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from catalog.bibliography.record import PaperType
from catalog.browsing.urls import ListUrl
from catalog.models.papers import PAPER_TYPES

from .numbers import thousands

HISTOGRAM_YEARS, CHART_YEARS = 30, 40
MAX_BAR_WIDTH = 0.12
MAX_SERIES = 6  # As many as pages.css has colours.


class Span(NamedTuple):
    """The years that one bar stands for: one, or at the left end all the early ones."""

    label: str
    years: range
    url: ListUrl


class Bar(NamedTuple):
    label: str
    papers: int
    url: str
    x: str
    width: str
    y: str
    height: str
    style: str  # A CSS class.


class Tick(NamedTuple):
    label: str
    at: str
    is_minor: bool = False


class YearChart(NamedTuple):
    bars: list[Bar]
    years: list[Tick]
    levels: list[Tick] = []
    series: list[tuple[str, str]] = []  # Label and CSS class.
    table: list[tuple[Span, list[int], int]] = []


def percent(share: float) -> str:
    return f"{share * 100:.2f}%"


def histogram(counts: Mapping[int | None, int], url: ListUrl) -> YearChart | None:
    """Return the small chart of the year facet. A bar leads to its year alone, or back to all if it is chosen."""
    spans = _spans([year for year in counts if year], HISTOGRAM_YEARS, url.without("year"))
    if len(spans) < 2:
        return None
    totals = [sum(counts[year] for year in span.years if year in counts) for span in spans]
    chosen, bars = url.params.get("year", ()), []
    for index, (span, total) in enumerate(zip(spans, totals, strict=True)):
        if total:
            target = url.without("year") if chosen == (span.label,) else span.url
            height = max(total / max(totals), 0.04)
            holds_chosen = any(year.isdigit() and int(year) in span.years for year in chosen)
            style = "dimmed" if chosen and not holds_chosen else ""
            place = _column(index, len(spans))
            bars.append(Bar(span.label, total, str(target), *place, percent(1 - height), percent(height), style))
    return YearChart(bars, [Tick(spans[0].label, ""), Tick(spans[-1].label, "")])


def years_by_type(papers: Mapping[tuple[Any, ...], int], url: ListUrl) -> YearChart | None:
    """Return the chart of papers per year, stacked by type, from the numbers of papers by year and type."""
    by_year: dict[int, Counter[str]] = {}
    for (year, paper_type), count in papers.items():
        if year:
            by_year.setdefault(year, Counter())[paper_type] += count
    if not by_year:
        return None
    spans = _spans(by_year, CHART_YEARS, url)
    series = _series(sum(by_year.values(), Counter()))
    table = []
    for span in spans:
        counts = sum((types for year, types in by_year.items() if year in span.years), Counter[str]())
        table.append((span, [sum(counts[type_] for type_ in types) for types in series.values()], counts.total()))
    step = _round_step(max(total for *_, total in table) / 4)
    top = step * math.ceil(max(total for *_, total in table) / step)
    bars = []
    for index, (span, values, _total) in enumerate(table):
        below = 0
        for rank, ((label, types), count) in enumerate(zip(series.items(), values, strict=True)):
            below += count
            if count:
                target = str(span.url.setting("type", *types))
                box = *_column(index, len(spans)), percent(1 - below / top), percent(count / top)
                bars.append(Bar(f"{span.label}, {label}", count, target, *box, f"series-{rank}"))
    levels = [Tick(thousands(level), percent(1 - level / top)) for level in range(0, top + 1, step)]
    legend = [(label, f"series-{rank}") for rank, label in enumerate(series)]
    rows = [(span, values, total) for span, values, total in reversed(table) if total]
    return YearChart(bars, _year_ticks(spans), levels, legend, rows)


def _spans(years: Iterable[int], limit: int, url: ListUrl) -> list[Span]:
    years = sorted(years)
    if not years:
        return []
    first = min(year for year in years if year > years[-1] - limit)
    spans = [Span(str(y), range(y, y + 1), url.setting("year", str(y))) for y in range(first, years[-1] + 1)]
    if first > years[0]:
        chosen = [year for year in url.params.get("year", ()) if year.isdigit() and int(year) < first]
        early = url.setting("year", *chosen).setting("to", f"{first - 1:04}")
        spans.insert(0, Span(f"≤\u2009{first - 1}", range(years[0], first), early))
    return spans


def _column(index: int, columns: int) -> tuple[str, str]:
    """Return the left edge and the width of a bar in the middle of its column."""
    width = min(0.82 / columns, MAX_BAR_WIDTH)
    return percent((index + 0.5) / columns - width / 2), percent(width)


def _series(totals: Counter[str]) -> dict[str, list[str]]:
    ranked = [type_ for type_, _count in totals.most_common()]
    own = (
        ranked
        if len(ranked) <= MAX_SERIES
        else [type_ for type_ in ranked if type_ != PaperType.MISC][: MAX_SERIES - 1]
    )
    rest = [type_ for type_ in ranked if type_ not in own]
    series = {str(label): [type_] for type_, label in PAPER_TYPES.items() if type_ in own}
    return series | {_("All other types"): rest} if rest else series


def _round_step(least: float) -> int:
    steps = (int(digit + "0" * zeros) for zeros in range(9) for digit in "125")
    return next(step for step in steps if step >= least)


def _year_ticks(spans: list[Span]) -> list[Tick]:
    """Return the labels of the year axis. A phone has room for the major ones only."""
    every, major = (1, 1) if len(spans) <= 7 else (1, 5) if len(spans) <= 16 else (5, 10)
    ticks = {
        index: Tick(span.label, percent((index + 0.5) / len(spans)), is_minor=span.years[-1] % major != 0)
        for index, span in enumerate(spans)
        if span.years[-1] % every == 0
    }
    if spans[0].label.isdigit():
        return list(ticks.values())
    # The label of the early years takes the room of its neighbours.
    later = (tick for index, tick in ticks.items() if index > len(spans) // 7)
    return [Tick(spans[0].label, percent(0.5 / len(spans))), *later]
