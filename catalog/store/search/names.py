"""Every spelling under which a paper's people are found."""

from collections import defaultdict

from django.db.models import Case, F, Func, Max, Q, TextField, When

from catalog.bibliography.names import Name
from catalog.models import Alias, AuthorAlias, Authorship
from catalog.store.bulk import where_in
from catalog.store.sql import Joined

from .words import GAP

_BETWEEN_PARTS = "\x02"  # No name holds it, and it parts words as a space does.
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "'": "", "’": ""})
_PARTS = ("given", "particle", "family")
_AS_PRINTED = Q(author__replaces_printed_name=False)


def _name(of: str = "") -> Func:
    """Return an expression for a name's parts in one text. Concat would look for NULL in each part."""
    parts = (of + part for part in _PARTS)
    return Func(*parts, template="%(expressions)s", arg_joiner=f" || '{_BETWEEN_PARTS}' || ", output_field=TextField())


_PRINTED_OTHERWISE = _AS_PRINTED & ~Q(**{part: F(f"author__{part}") for part in _PARTS})
_HAS_FORMER_NAME = _AS_PRINTED & ~Q(author__former_name="")


def names_on(paper_ids: list[int]) -> tuple[dict[int, str], set[int]]:
    """Return each paper's names with gaps between them, and the papers that print a name which has been replaced."""
    bylines = Authorship.objects.filter(author__isnull=False).values_list("paper_id")
    joined = bylines.annotate(
        own=Joined(_name("author__"), GAP),
        printed=Joined(Case(When(_PRINTED_OTHERWISE, then=_name())), GAP),
        former=Joined(Case(When(_HAS_FORMER_NAME, then="author__former_name")), GAP),
        replaced=Max(Case(When(_AS_PRINTED, then=0), default=1)),
    )
    aliases = AuthorAlias.objects.filter(kind=Alias.Kind.NAME, owner__replaces_printed_name=False)
    spellings = aliases.annotate(paper=F("owner__authorships__paper")).values_list("paper", "label")
    names, with_replaced_name = defaultdict[int, str](str), set()
    for paper, own, printed, former, is_replaced in where_in(joined, "paper", paper_ids):
        text = GAP.join(filter(None, (own, printed, former)))
        names[paper] = text if _is_plain(text) else GAP.join(map(_forms, text.split(GAP)))
        if is_replaced:
            with_replaced_name.add(paper)
    for paper, label in where_in(spellings, "paper", paper_ids):
        names[paper] += GAP + label
    return names, with_replaced_name


def _is_plain(text: str) -> bool:
    return text.isascii() and "'" not in text


def _forms(name: str) -> str:
    """Return a name's spellings: Müller is also Mueller, O'Neill is ONeill, and a Chinese name has its own order."""
    if _is_plain(name):
        return name
    if name.count(_BETWEEN_PARTS) == 2:
        given, particle, family = name.split(_BETWEEN_PARTS)
        name = str(Name(family, given, particle))
    return GAP.join(dict.fromkeys((name.lower(), spelled_out(name))))


def spelled_out(name: str) -> str:
    """Return a name in lower case, as it is typed without umlauts and apostrophes."""
    return name.lower().translate(_SPELLED_OUT)
