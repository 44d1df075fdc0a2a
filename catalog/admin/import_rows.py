"""The rows of a preview: which are on the page, and what can be chosen for each."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from catalog.bibliography.folding import fold_latin
from catalog.importing.choices import Action, Choices
from catalog.importing.plan import Outcome
from catalog.importing.report import Report

ReportRow = dict[str, Any]

ROWS_PER_PAGE = 50

_TABS: dict[str, Callable[[ReportRow], object]] = {
    "all": lambda row: True,
    "changed since you looked": lambda row: row["is_surprise"],
    "failed": lambda row: row["outcome"] == Outcome.FAILED,
    "doubtful": lambda row: "candidate" in row,
    **{outcome.value: (lambda row, name=outcome: row["outcome"] == name) for outcome in Outcome},
    "with notes": lambda row: row["messages"] or row.keys() & {"held", "overruled", "visibility"},
}
_LABELS = {
    Action.HIDE: "Import hidden",
    Action.LEAVE_OUT: "Leave out",
    Action.INCLUDE: "List it",
    Action.SAME: "Same paper",
    Action.DIFFERENT: "Different paper",
}
_LABELS_FOR_A_STORED_PAPER = {
    Action.HIDE: "Hide the paper",
    Action.LEAVE_OUT: "Leave out, but keep the paper",
    Action.INCLUDE: "Import",
}
_PARTICULARS = re.compile(r"“.*?”|\b\d[\d,]*|(?<=LaTeX: )[^.]*|(?<=same work as ).*")
_URGENCY = [Outcome.FAILED, Outcome.UPDATED, Outcome.NEW, Outcome.SKIPPED, Outcome.REPEATED, Outcome.CONTAINER]


def listing(query: QueryDict, report: Report, choices: Choices) -> dict[str, Any]:
    """Return the template's context for the tabs, the search and one page of rows."""
    surprises = set(report.surprises)
    rows = [row | {"number": number, "is_surprise": number in surprises} for number, row in enumerate(report.records)]
    kinds = Counter(kind for row in rows for kind in _kinds_of_note(row))
    asked = query.get("show", "")
    tab = asked if asked in _TABS or asked in kinds else "all"
    is_shown = _TABS.get(tab) or (lambda row: tab in _kinds_of_note(row))
    words = fold_latin(query.get("q", "")).split()
    shown = sorted((row for row in rows if is_shown(row) and (not words or _has_words(row, words))), key=_urgency)
    page = Paginator(shown, ROWS_PER_PAGE).get_page(query.get("page"))
    for row in page:
        row["action"] = choices.actions.get(row["number"], "")
        row["options"] = list(_options(row).items()) if row.keys() & {"title", "pdf"} else []
        if "pdf" in row:
            row["named_paper"] = choices.papers_of_pdfs.get(str(row["pdf"]), "")
            row["can_name_paper"] = row["named_paper"] or row["outcome"] in (
                Outcome.FAILED,
                Outcome.NEW,
                Outcome.SKIPPED,
            )
    tabs = [(name, count) for name, is_in_tab in _TABS.items() if (count := sum(bool(is_in_tab(row)) for row in rows))]
    return {
        "page": page,
        "tabs": tabs,
        "tab": tab,
        "kinds_of_note": kinds.most_common(),
        "note_count": kinds.total(),
        "q": query.get("q", ""),
        "is_browsing": "show" in query or bool(words),
    }


def _kinds_of_note(row: ReportRow) -> set[str]:
    """Return the first sentence of each of a row's messages, without what is particular to the row."""
    general = (_PARTICULARS.sub("…", message) for message in row["messages"])
    return {re.split(r"(?<=\.) |, but ", text)[0].removesuffix(".") for text in general}


def _has_words(row: ReportRow, words: list[str]) -> bool:
    texts = [*(row.get(name, "") for name in ("title", "byline", "details", "key", "file")), *row["messages"]]
    text = fold_latin(" ".join(texts))
    return all(word in text for word in words)


def _urgency(row: ReportRow) -> tuple[bool, int, bool]:
    """Return a sort key that puts the rows that most need attention first."""
    return not row["is_surprise"], (*_URGENCY, row["outcome"]).index(row["outcome"]), "candidate" not in row


def _options(row: ReportRow) -> dict[str, str]:
    """Return the labels of the actions that make sense for a row. Its present one is always among them."""
    action, outcome = row["action"], row["outcome"]
    labels = _LABELS | (_LABELS_FOR_A_STORED_PAPER if row.get("paper") else {})
    default, offered = "Import", [Action.HIDE, Action.LEAVE_OUT]
    if outcome in (Outcome.FAILED, Outcome.SKIPPED, Outcome.CONTAINER) and action != Action.LEAVE_OUT:
        default, offered = labels[Action.LEAVE_OUT] if row.get("paper") else "Do not list", [Action.INCLUDE]
    elif "candidate" in row or action == Action.SAME:
        default, offered = "Import, and decide later", [Action.SAME, Action.DIFFERENT, *offered]
    elif outcome in (Outcome.UPDATED, Outcome.REPEATED) and not row.keys() & {"is_known", "is_answer"}:
        offered.append(Action.DIFFERENT)
    return {"": default} | {option: labels[option] for option in (*offered, action) if option}
