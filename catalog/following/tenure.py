"""Whether a paper is from a member's time in the group."""

from collections import defaultdict
from collections.abc import Iterable

from catalog.bibliography.record import Record
from catalog.models import Author, Subscription


class Tenures:
    def __init__(self, subscriptions: Iterable[Subscription]) -> None:
        self._owners = {subscription: subscription.owner() for subscription in subscriptions}
        self._by_family = defaultdict(list)
        for member in Author.objects.filter(is_member=True):
            self._by_family[member.name.family_key].append(member)

    def cover(self, record: Record, subscription: Subscription) -> bool:
        """A file has no owner, so there any member among the authors will do. In doubt, a paper is offered."""
        if subscription.offers_all or record.date is None:
            return True
        owner = self._owners[subscription]
        people = [owner] if owner else self._members_of(record)
        return not people or any(_was_there(person, record.date.parts) for person in people)

    def _members_of(self, record: Record) -> list[Author]:
        named = ((name, self._by_family.get(name.family_key, ())) for name in record.creators)
        return [member for name, members in named for member in members if name.could_be(member.name)]


def _was_there(member: Author, when: tuple[int, ...]) -> bool:
    """A paper that gives only its year counts for all of it."""
    joined, left = (day.timetuple()[: len(when)] if day else when for day in (member.joined, member.left))
    return joined <= when <= left
