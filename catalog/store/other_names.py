"""The names that authors had before a merge or a renaming, and those of them that must not be shown."""

import re
from collections import defaultdict

from catalog.bibliography.folding import slug_of
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Name
from catalog.models import Alias, Author, AuthorAlias


def other_names(**of_authors: int) -> list[tuple[int, Name]]:
    """Return each other spelling with its author's id, of the authors who fit a filter such as `is_member=True`."""
    aliases = AuthorAlias.objects.filter(kind=Alias.Kind.NAME, **{f"owner__{n}": v for n, v in of_authors.items()})
    labels = aliases.exclude(label="").order_by("id").values_list("owner_id", "label")
    return [(owner, name) for owner, label in labels if (name := parse_name(label))]


def with_new_family(key: str, old: Name, new: Name) -> str:
    """Return a citation key with one family name in the place of another."""
    before, after = (slug_of(name.family).replace("-", "") for name in (old, new))
    return re.sub(before, after, key, flags=re.IGNORECASE) if len(before) > 1 and before != after else key


class ReplacedNames:
    """The replaced names, for places where a name is linked to no author: a volume's editors, and citation keys."""

    def __init__(self) -> None:
        self._authors = Author.objects.filter(replaces_printed_name=True).in_bulk()
        self._by_family: dict[str, list[tuple[int, Name]]] = defaultdict(list)
        for owner, name in other_names(replaces_printed_name=True) if self._authors else ():
            self._by_family[name.family_key].append((owner, name))

    def shown(self, name: Name) -> Name:
        """Return the new name for an old one, also for a shorter or longer form of it that can be nobody else's."""
        old_names = self._by_family.get(name.family_key, ()) if self._by_family else ()
        owners = {owner for owner, old in old_names if old.key == name.key}
        if not owners:
            owners = {owner for owner, old in old_names if name.could_be(old)}
            if owners and any(not other.name.is_abbreviated for other in namesakes_of(name, owners)):
                return name
        return self._authors[owners.pop()].name if len(owners) == 1 else name

    def in_key(self, key: str, names: tuple[Name, ...]) -> str:
        """Return a citation key without the old family name of any of its paper's authors."""
        for name in names if self._by_family else ():
            key = with_new_family(key, name, self.shown(name))
        return key


def namesakes_of(name: Name, except_ids: set[int]) -> list[Author]:
    """Return the other authors whom a name could mean."""
    others = Author.objects.filter(family_key=name.family_key).exclude(pk__in=except_ids)
    return [author for author in others if name.could_be(author.name)]
