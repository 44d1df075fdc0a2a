"""The hash by which BibSonomy and PUMA know a publication."""

import hashlib

from .record import Record


def interhash(record: Record) -> str:
    """Return BibSonomy's hash of title, people and year. Its own differs where it hashed undecoded LaTeX commands."""
    title = "".join(filter(str.isalnum, record.title.as_plain().lower()))
    people = set()
    for name in record.authors or record.editors:
        initial = next(filter(str.isalnum, name.given), "")
        family = "".join(filter(str.isalnum, (name.family.split() or [""])[-1]))
        people.add(f"{initial}.{family}".lower() if initial else family.lower())
    text = f"{title} [{','.join(sorted(people))}] {record.year or ''}"
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
