"""What can be followed, whose it is, and how following starts."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from catalog.bibliography.identifiers import parse_orcid
from catalog.curation.authors import save_author
from catalog.curation.errors import RefusedError
from catalog.models import Author, ChangeSet, Received, Source, Subscription, User
from catalog.services import bibliography_url, dblp, openalex, orcid, zotero
from catalog.services.client import Client
from catalog.services.contract import Harvest, ServiceError, State
from catalog.services.url_guard import web_url
from catalog.store.writing import writing

Kind = Subscription.Kind

FETCHERS: dict[str, Callable[[Client, str, State], Harvest]] = {
    Kind.ORCID: orcid.fetch,
    Kind.DBLP: dblp.fetch,
    Kind.OPENALEX: openalex.fetch,
    Kind.ZOTERO: zotero.fetch,
    Kind.FILE: bibliography_url.fetch,
}


_LABELS: dict[str, str] = {"orcid": "ORCID iD", "dblp_pid": "dblp pid"}
_MEANT_AS_ORCID = re.compile(r"(?:https?://)?(?:[\w.]+\.)?orcid\.org/.*|[\dX-]{12,}", re.IGNORECASE)
_MEANT_AS_OPENALEX = re.compile(r"(?:https?://)?(?:\w+\.)?openalex\b(?:\.org|[ :])", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(r"token|secret|password|api_?key|^key$|signature", re.IGNORECASE)


def subscription_to(text: str) -> Subscription:
    """Return an unsaved Subscription to the ORCID iD, dblp pid or URL that an editor typed, or raise RefusedError."""
    text = text.strip()
    if person := openalex.parse_person(text):
        return _personal(Kind.OPENALEX, person)
    if _MEANT_AS_OPENALEX.match(text):
        raise RefusedError("For OpenAlex, give the address of the person's profile, or “OpenAlex” and an ORCID iD.")
    if _MEANT_AS_ORCID.fullmatch(text):
        if not (orcid_id := parse_orcid(text)):
            raise RefusedError("That is not an ORCID iD, such as 0000-0002-1825-0097. Check its digits.")
        return _personal(Kind.ORCID, orcid_id)
    if (pid := dblp.parse_pid(text)) and ("dblp" in text or "/pid/" not in text):
        return _personal(Kind.DBLP, pid)
    return _at_address(text)


def _at_address(text: str) -> Subscription:
    """Return an unsaved Subscription to a file or a Zotero library. Its name leaves out any key or token."""
    try:
        address = zotero.with_key_in_query(text)
        url = web_url(bibliography_url.raw_file_url(address))
    except ServiceError:
        raise RefusedError(
            "Give an ORCID iD, a dblp pid such as 12/3456, “OpenAlex” and an ORCID iD, or an address that starts with "
            "https://."
        ) from None
    shown = url.copy_with(userinfo=b"", fragment=None)
    for parameter in filter(_SECRET_PARAMETER.search, url.params):
        shown = shown.copy_remove_param(parameter)
    kind = Kind.ZOTERO if zotero.is_library(url) else Kind.FILE
    if kind == Kind.ZOTERO:
        try:
            zotero.library_at(url)
        except ServiceError as error:
            raise RefusedError(str(error)) from None
    return Subscription(kind=kind, address=address, name=str(shown).partition("://")[2][-500:])


def _personal(kind: Subscription.Kind, identifier: str) -> Subscription:
    return Subscription(kind=kind, address=identifier, name=f"{kind.label} {identifier}")


def is_followed(subscription: Subscription, earlier: Subscription) -> bool:
    """Tell whether this source is followed already. `earlier` is the source that it corrects, or an unsaved one."""
    if subscription.name == earlier.name:
        return False
    others = Subscription.objects.exclude(pk=earlier.pk)
    if others.filter(name=subscription.name).exists():
        return True
    libraries = others.filter(kind=Kind.ZOTERO).values_list("address", flat=True)
    return subscription.kind == Kind.ZOTERO and any(zotero.is_same_list(subscription.address, at) for at in libraries)


def check_member(subscription: Subscription, member: Author | None, earlier: Subscription | None = None) -> None:
    """Raise RefusedError unless it is clear whose source this is. `earlier` is the source that it corrects."""
    if not (column := subscription.author_column):
        return
    label, owner = _LABELS[column], subscription.owner()
    given_up = earlier.address if earlier and _gives_up_identifier(earlier, subscription, member) else None
    if subscription.address == given_up:
        owner = None
    if owner is None and member is None:
        raise RefusedError(f"Nobody in the catalogue has this {label} yet. Choose the member whose it is.")
    if owner and member and owner != member:
        raise RefusedError(f"This {label} belongs to {owner}. If that is {member}, merge the two authors.")
    if owner is None and (other := getattr(member, column)) and other != given_up:
        raise RefusedError(f"{member} has the {label} {other}. If that is wrong, correct it there first.")


def _gives_up_identifier(earlier: Subscription, now: Subscription, member: Author | None) -> bool:
    """Tell whether a change to a source shows its identifier, or its member, to have been a mistake."""
    is_same_member = member in (None, earlier.owner())
    if earlier.name == now.name:
        return earlier.gave_identifier and not is_same_member
    return (earlier.kind == now.kind and member is not None and is_same_member) or loses_identifier(earlier)


def follow(subscription: Subscription, member: Author | None, user: User | None) -> None:
    """Save a new or corrected source. Its member gets the identifier, and by that the credit for its papers."""
    earlier = Subscription.objects.filter(pk=subscription.pk).first()
    check_member(subscription, member, earlier)
    if earlier and _gives_up_identifier(earlier, subscription, member):
        _take_identifier_back(earlier, user)
    if member and subscription.author_column and subscription.owner() is None:
        member.refresh_from_db()
        setattr(member, subscription.author_column, subscription.address)
        save_author(member, user)
        subscription.gave_identifier = True
    subscription.save()


def unfollow(subscription: Subscription, user: User | None) -> None:
    if loses_identifier(subscription):
        _take_identifier_back(subscription, user)
    subscription.delete()


def loses_identifier(subscription: Subscription) -> bool:
    """Tell whether unfollowing takes the member's identifier: the source gave it, and nothing else rests on it."""
    accepted = Received.objects.filter(source__kind=Source.Kind.FOLLOWED, source__name=subscription.name)
    others = Subscription.objects.filter(address=subscription.address).exclude(pk=subscription.pk)
    return subscription.gave_identifier and not accepted.exists() and not others.exists()


def _take_identifier_back(subscription: Subscription, user: User | None) -> None:
    owner, column = subscription.owner(), subscription.author_column
    if owner is None:
        return
    with writing(ChangeSet.Kind.EDIT, f"Took {subscription} from {owner}", user) as writer:
        if getattr(owner, column) == subscription.address:
            setattr(owner, column, "")
        writer.save(owner)
        owner.aliases.filter(kind=subscription.alias_kind, value=subscription.address).delete()


def follow_corrected_identifiers(author: Author, before: Mapping[str, Any]) -> list[Subscription]:
    """Point the sources that follow an author's old identifiers at the corrected ones, and return those sources."""
    corrected = []
    for now in _possible_sources(author):
        earlier = Subscription.objects.filter(kind=now.kind, address=before.get(now.author_column, "")).first()
        if earlier and not Subscription.objects.filter(name=now.name).exists():
            now.pk, now.is_trusted, now.offers_all = earlier.pk, earlier.is_trusted, earlier.offers_all
            now.save()
            corrected.append(now)
    return corrected


def _possible_sources(author: Author) -> list[Subscription]:
    identifiers = {Kind.ORCID: author.orcid, Kind.DBLP: author.dblp_pid, Kind.OPENALEX: author.orcid}
    return [_personal(kind, value) for kind, value in identifiers.items() if value]


def unfollowed() -> list[tuple[Author, Subscription]]:
    """Return each present member with an unsaved Subscription for each identifier of theirs that is not followed."""
    everyone = Author.objects.filter(is_member=True).order_by("sort_name")
    members = [member for member in everyone if not member.is_alumnus]
    followed = set(Subscription.objects.values_list("name", flat=True))
    return [(member, new) for member in members for new in _possible_sources(member) if new.name not in followed]
