"""The part of an author that the member can change."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

from catalog.curation.authors import save_author
from catalog.curation.errors import RefusedError
from catalog.following.sources import follow_corrected_identifiers
from catalog.models import Author, User

# Imports give a person the papers that bear their identifier, so only an editor may settle one.
IDENTIFIERS = ("orcid", "dblp_pid")
PROFILE_FIELDS = ("role", "bio", "homepage", "links", "photo", "selection", *IDENTIFIERS)


def translated_fields() -> dict[str, tuple[str, str]]:
    """Return the field and the language of each text in a further language, by a name such as `bio_de`."""
    return {f"{name}_{code}": (name, code) for code in settings.FURTHER_LANGUAGES for name in Author.TRANSLATED}


def profile_of(member: Author) -> dict[str, Any]:
    """Return a member's profile as JSON values."""
    texts = {
        name: member.translations.get(code, {}).get(field, "") for name, (field, code) in translated_fields().items()
    }
    return {name: getattr(member, name) for name in PROFILE_FIELDS} | texts | {"photo": member.photo.name or ""}


def change_profile(member: Author, wanted: Mapping[str, Any], user: User) -> None:
    before = profile_of(member)
    for name, value in wanted.items():
        others = Author.objects.exclude(pk=member.pk)
        if name in IDENTIFIERS and value and (other := others.filter(**{name: value}).first()):
            raise RefusedError(f"{other} has the identifier {value}. If that is {member}, merge the two authors.")
        if name in PROFILE_FIELDS:
            setattr(member, name, value)
    for name, (field, code) in translated_fields().items():
        if name in wanted:
            member.translations = member.translations_with({code: {field: wanted[name]}})
    save_author(member, user)
    follow_corrected_identifiers(member, before)
