"""Page ranges and article numbers. A range is held with an en dash, so that `B2-7–B2-19` keeps its hyphens."""

import re

from .folding import tidy

_PLAIN = re.compile(r"([0-9]+)(?:[-–]([0-9]+))?")
_NUMBERED_RANGE = re.compile(r"(?P<label>[A-Za-z]*|\d+:)(?P<first>[0-9]{1,9})–(?P=label)(?P<last>[0-9]{1,9})")
_DASH = re.compile(r" ?(?:[-‐‑]{2,}|[–—−‒]+) ?| [-‐‑] ")


def normalise_pages(text: str) -> str:
    if (plain := _PLAIN.fullmatch(text)) and len(plain[2] or plain[1]) >= len(plain[1]):
        return text.replace("-", "–")
    text = re.sub(r"^(?:pp?\.|pp |pages? |S\. ) ?(?=\w)", "", tidy(text), flags=re.IGNORECASE)
    return ", ".join(filter(None, map(_range, text.split(",")))) if re.search(r"\w", text) else ""


def _range(text: str) -> str:
    ends = _DASH.split(text.strip())
    if len(ends) == 1:
        # With hyphens alone, an odd number of them is split at the middle one, as in B2-7-B2-19.
        labels = re.split(r" ?[-‐‑] ?", ends[0])
        if len(labels) % 2:
            return ends[0]
        ends = ["-".join(labels[: len(labels) // 2]), "-".join(labels[len(labels) // 2 :])]
    ends = [end for end in ends if end]
    if len(ends) == 2 and all(end.isascii() and end.isdigit() for end in ends) and len(ends[1]) < len(ends[0]) < 8:
        whole = ends[0][: -len(ends[1])] + ends[1]  # MEDLINE writes 1234-9 for 1234-1239.
        ends[1] = whole if whole > ends[0] else ends[1]
    return "–".join(ends)


def run_backwards(pages: str) -> bool:
    """Tell whether a range ends before it starts, as `210–201` and `S24–S18` do."""
    ranges = map(_NUMBERED_RANGE.fullmatch, pages.split(", "))
    return any(found and int(found["last"]) < int(found["first"]) for found in ranges)


def page_ends(pages: str) -> tuple[str, str]:
    """Return the first page and the last, which is empty for a single page or an article number."""
    first, _, last = pages.partition("–")
    return first, last
