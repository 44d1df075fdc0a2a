"""The words in which bibliographies say that a paper is not yet, or no longer, in print."""

import re

from .record import Status

_PHRASES = {
    Status.RETRACTED: r"retracted(?: article| publication)?",
    Status.ACCEPTED: r"in[ -]?press|in print|to appear|forthcoming|accepted(?: for publication)?|to be published"
    r"|im druck|à paraître",
    Status.SUBMITTED: r"submitted(?: for publication)?|under (?:review|submission|revision)|in review|in submission",
    Status.UNPUBLISHED: r"(?:manuscript )?in ?prep(?:aration)?(?! (?:of|for)\b)|^unpublished(?: manuscript)?(?=\.?$)",
}
_PATTERNS = {status: re.compile(rf"\b(?:{phrase})\b", re.IGNORECASE) for status, phrase in _PHRASES.items()}
_HINT = re.compile(r"retr|pr[ei]|appea|forth|accep|publ|druck|paraî|submi|revi")  # This is a quick first test.
_ANY = "|".join(_PHRASES.values())
_STATUS_AROUND = re.compile(
    rf"^(?:{_ANY})(?: (?:in|at|to|by|for)\b|[:,]) ?|(?<![ ,;(\[])[ ,;(\[]++(?:{_ANY})[ .)\]]*$", re.IGNORECASE
)


def status_named(text: str) -> Status | None:
    """Return the status if the text names one and says nothing more, or else None."""
    bare = text.strip(" .()[]")
    if bare.lower() == Status.PUBLISHED:
        return Status.PUBLISHED
    return next((status for status, pattern in _PATTERNS.items() if pattern.fullmatch(bare)), None)


def without_status(container: str) -> str:
    """Return a container title without its status: `To appear in Tides` and `Tides (in press)` give `Tides`."""
    return _STATUS_AROUND.sub("", container)


def status_opening(text: str) -> Status | None:
    """Return the status that opens or ends a text, as in `To appear in …` or `… (in press)`, or else None."""
    if not _HINT.search(text.lower()):
        return None
    for status, pattern in _PATTERNS.items():
        for found in pattern.finditer(text):
            before, after = text[: found.start()].strip(" (["), text[found.end() :]
            # "Accepted 3 May 2019" and "Accepted: 2019-05-03" are a published paper's history.
            if (not before and not re.match(r":? ?\d", after)) or not after.strip(" .)]"):
                return status
    return None
