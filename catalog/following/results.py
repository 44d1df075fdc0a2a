"""How each source's last check went, in an editor's words."""

from typing import NamedTuple

from django.db.models import Count
from django.template.defaultfilters import pluralize

from catalog.models import Author, Subscription


class Result(NamedTuple):
    """The outcome of a followed source's last check, with the number of its offers that wait in the inbox."""

    subscription: Subscription
    owner: Author | None
    waiting: int

    @property
    def label(self) -> str:
        return f"{self.owner} ({self.subscription.get_kind_display()})" if self.owner else self.subscription.name

    @property
    def summary(self) -> str:
        source = self.subscription
        if source.checked_at is None:
            return "Not checked yet."
        if source.error:
            return source.error
        news = [
            f"{count:,} {what}"
            for count, what in ((self.waiting, "in the inbox"), (source.applied, "applied without asking"))
            if count
        ]
        held_back = [f"{source.held_back:,} from outside a member's time in the group"] if source.held_back else []
        return f"{source.size:,} work{pluralize(source.size)}: {', '.join((news or ['nothing new']) + held_back)}."


def last_results() -> list[Result]:
    """Return the result of each followed source, with the failed ones first."""
    waiting = dict(Subscription.objects.values_list("id").annotate(Count("offers")))
    subscriptions = Subscription.objects.defer("readings", "state")
    results = [Result(source, source.owner(), waiting.get(source.pk, 0)) for source in subscriptions]
    return sorted(results, key=lambda result: (not result.subscription.error, result.label.casefold()))
