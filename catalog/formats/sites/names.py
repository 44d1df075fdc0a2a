"""The authors of an entry: one string, a list of strings, or a list of mappings."""

import re
from collections.abc import Mapping

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.folding import slug_of
from catalog.bibliography.name_additions import Note
from catalog.bibliography.names import Byline

from ..draft import checked
from ..fields import listed_names
from ..sheets.columns import label_of
from .markup import as_names
from .trees import Items, Node, Table, as_list, as_text

Profiles = Mapping[str, str]  # The names of a Hugo site's people, by the slug of their user name.

_OWNER = re.compile(r"(?:admin|me)\W{0,2}", re.IGNORECASE)
_USER_NAME = re.compile(r"[a-z][a-z\d]*(?:[-_.][a-z\d]+)*")


def read_byline(node: Node, profiles: Profiles, note: Note) -> tuple[Byline, int | None]:
    """Return the names, and the position among them of the site's owner if only Hugo's `admin` stands there."""
    checked(as_text(node))
    texts = [as_names(name_in(item)) for item in as_list(node)]
    if len(texts) == 1:
        parts = [part.strip() for part in re.split(r"[,;]| and ", texts[0])]
        is_one_name = isinstance(node, Items) and len(parts) == 2 and " " not in parts[0]
        if any(_OWNER.fullmatch(part) for part in parts):
            texts = parts
        elif not is_one_name and not _USER_NAME.fullmatch(texts[0]):
            return parse_byline(texts[0], typed=True, note=note), None
    names: list[str] = []
    owner_position = None
    for text in filter(None, texts):
        if name := profiles.get(slug_of(text)):
            names.append(name)
        elif _OWNER.fullmatch(text):
            owner_position = len(listed_names(names))
        elif _USER_NAME.fullmatch(text) and text != "others":
            names.append(re.sub(r"[-_.]", " ", text).title())
            note(f"“{text[:80]}” looks like a user name of the site, and was read as “{names[-1][:80]}”.")
        else:
            names.append(text.removeprefix("and ").removeprefix("& "))
    return listed_names(names, note), owner_position


def name_in(node: Node) -> str:
    """Return the name that a string is, or that a mapping holds whole or in parts."""
    if not isinstance(node, Table):
        return as_text(node)
    values = {label_of(key): value for key, value in node.items()}

    def first(labels: str) -> str:
        return next((name_in(values[label]) for label in labels.split() if values.get(label)), "")

    family = first("family last lastname familyname surname")
    given = f"{first('given first firstname givenname')} {first('middle middlename')}".strip()
    if family and given:
        return f"{family}, {given}"
    # In `- Ilka Marsland: https://…` the name is the key.
    only_key = next(iter(node)) if len(node) == 1 and " " in next(iter(node)) else ""
    return first("name fullname display literal author title text id") or family or only_key
