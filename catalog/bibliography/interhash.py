"""BibSonomy's interhash. It ignores the venue, so equal hashes are a hint and no proof that two papers are one."""

import hashlib

from .record import Record


def interhash(record: Record) -> str:
    """BibSonomy hashes LaTeX undecoded, so its own hash differs where a title or name was written with commands."""
    title = "".join(filter(str.isalnum, record.title.as_plain().lower()))
    people = set()
    for name in record.authors or record.editors:
        initial = next(filter(str.isalnum, name.given), "")
        family = "".join(filter(str.isalnum, (name.family.split() or [""])[-1]))
        people.add(f"{initial}.{family}".lower() if initial else family.lower())
    text = f"{title} [{','.join(sorted(people))}] {record.year or ''}"
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
