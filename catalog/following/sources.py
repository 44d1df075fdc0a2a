"""What can be followed, whose it is, and how following starts."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from catalog.bibliography.identifiers import parse_orcid
from catalog.curation.authors import save_author
from catalog.curation.errors import RefusedError
from catalog.importing.choices import Rules
from catalog.models import Alias, Author, ChangeSet, Source, Subscription, User
from catalog.services import bibliography_url, dblp, orcid
from catalog.services.addresses import web_url
from catalog.services.client import Client
from catalog.services.contract import Harvest, ServiceError, State
from catalog.store.writing import writing

Kind = Subscription.Kind

FETCHERS: dict[str, Callable[[Client, str, State], Harvest]] = {
    Kind.ORCID: orcid.fetch,
    Kind.DBLP: dblp.fetch,
    Kind.FILE: bibliography_url.fetch,
}


class _Identifier(NamedTuple):
    column: str
    alias: Alias.Kind
    label: str


_IDENTIFIERS: dict[str, _Identifier] = {
    Kind.ORCID: _Identifier("orcid", Alias.Kind.ORCID, "ORCID iD"),
    Kind.DBLP: _Identifier("dblp_pid", Alias.Kind.DBLP, "dblp pid"),
}
_MEANT_AS_ORCID = re.compile(r"(?:https?://)?(?:[\w.]+\.)?orcid\.org/.*|[\dX-]{12,}", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(r"token|secret|password|api_?key|signature", re.IGNORECASE)


def subscription_to(text: str) -> Subscription:
    """Unsaved, from what an editor typed."""
    text = text.strip()
    if _MEANT_AS_ORCID.fullmatch(text):
        if not (orcid_id := parse_orcid(text)):
            raise RefusedError("That is not an ORCID iD, such as 0000-0002-1825-0097. Check its digits.")
        return _personal(Kind.ORCID, orcid_id)
    if (pid := dblp.parse_pid(text)) and ("dblp" in text or "/pid/" not in text):
        return _personal(Kind.DBLP, pid)
    try:
        url = web_url(bibliography_url.file_address(text))
    except ServiceError:
        raise RefusedError(
            "Give an ORCID iD, a dblp pid such as 12/3456, or a file's address that starts with https://."
        ) from None
    shown = url.copy_with(userinfo=b"", fragment=None)
    for parameter in filter(_SECRET_PARAMETER.search, url.params):
        shown = shown.copy_remove_param(parameter)
    return Subscription(kind=Kind.FILE, address=text, name=str(shown).partition("://")[2][-500:])


def _personal(kind: Subscription.Kind, identifier: str) -> Subscription:
    return Subscription(kind=kind, address=identifier, name=f"{kind.label} {identifier}")


def owner_of(subscription: Subscription) -> Author | None:
    if not (identifier := _IDENTIFIERS.get(subscription.kind)):
        return None
    return (
        Author.objects.filter(**{identifier.column: subscription.address}).first()
        or Author.objects.filter(aliases__kind=identifier.alias, aliases__value=subscription.address).first()
    )


def check_member(subscription: Subscription, member: Author | None) -> None:
    """Raises RefusedError unless it is clear whose source this is."""
    if not (identifier := _IDENTIFIERS.get(subscription.kind)):
        return
    owner = owner_of(subscription)
    if owner is None and member is None:
        raise RefusedError(f"Nobody in the catalogue has this {identifier.label} yet. Choose the member whose it is.")
    if owner and member and owner != member:
        raise RefusedError(f"This {identifier.label} belongs to {owner}. If that is {member}, merge the two authors.")
    if owner is None and (other := getattr(member, identifier.column)):
        raise RefusedError(f"{member} has the {identifier.label} {other}. If that is wrong, correct it there first.")


def follow(subscription: Subscription, member: Author | None, user: User | None) -> None:
    """The member gets the identifier, and credit for the source's papers: many ORCID works name no author."""
    check_member(subscription, member)
    owner = owner_of(subscription)
    if owner is None and member and (identifier := _IDENTIFIERS.get(subscription.kind)):
        setattr(owner := member, identifier.column, subscription.address)
        save_author(owner, user)
    subscription.save()
    identity = {"kind": Source.Kind.FOLLOWED, "name": subscription.name}
    source = Source.objects.filter(**identity).first() or Source(**identity)
    rules = Rules.from_json(source.rules)
    if owner and rules.member != owner.pk:
        rules.member = owner.pk
        source.rules = rules.to_json()
        with writing(ChangeSet.Kind.EDIT, f"Let {subscription} credit its papers to {owner}", user) as writer:
            writer.save(source)


def unfollowed() -> list[tuple[Author, Subscription]]:
    """The identifiers of the present members that could be followed."""
    members: Iterable[Author] = Author.objects.filter(is_member=True).order_by("sort_name")
    followed = set(Subscription.objects.values_list("name", flat=True))
    possible = [
        (member, _personal(Kind(kind), value))
        for member in members
        for kind, identifier in _IDENTIFIERS.items()
        if (value := getattr(member, identifier.column)) and not member.is_alumnus
    ]
    return [(member, subscription) for member, subscription in possible if subscription.name not in followed]
