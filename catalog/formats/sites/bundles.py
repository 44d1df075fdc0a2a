"""A Hugo page and the `cite.bib` beside it, which describe one paper."""

from msgspec.structs import replace

from catalog.bibliography.record import TEXT_FIELDS, PaperType
from catalog.bibliography.titles import titles_plainly_differ

from ..contract import Reading


def join(page: Reading, entry: Reading) -> None:
    """Complete a page's record from the BibTeX entry beside it, and give both that one record.

    Matching alone would make two papers of them where they differ in a year or a type.
    """
    own, cited = page.record, entry.record
    if own is None or cited is None:
        return
    if titles_plainly_differ(own, cited) and not (own.doi and own.doi.lower() == cited.doi.lower()):
        entry.record = None
        entry.messages.append(f"It describes “{cited.title}”, and the page beside it another paper. It was not used.")
        return
    names = (*TEXT_FIELDS, "authors", "editors", "date", "abstract", "keywords")
    values = {name: getattr(cited, name) for name in names if not getattr(own, name)}
    if page.owner_position is not None and len(cited.authors) == len(own.authors) + 1:
        values["authors"], page.owner_position = cited.authors, None
    elif "authors" in values and cited.authors:
        page.owner_position = None
    page.record = entry.record = replace(
        own,
        **values,
        key=cited.key or own.key,
        type=cited.type if own.type == PaperType.MISC else own.type,
        links=tuple(dict.fromkeys((*own.links, *cited.links))),
        extras={**cited.extras, **own.extras},
    )
    page.key, entry.owner_position = page.record.key, page.owner_position
