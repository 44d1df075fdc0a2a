"""What /stats/ shows of a list."""

from typing import NamedTuple

from django.urls import reverse

from catalog.browsing.display.charts import YearChart, percent, years_by_type
from catalog.browsing.filters.values import UNDATED
from catalog.browsing.list_page.listing import Listing
from catalog.models import Venue

from .networks import Network, members_network

TOP_VENUES = 12


class VenueBar(NamedTuple):
    venue: Venue
    papers: int
    url: str
    width: str


class Statistics(NamedTuple):
    years: YearChart | None
    undated: int
    undated_url: str
    venues: list[VenueBar]
    network: Network | None


def statistics(listing: Listing) -> Statistics:
    url, venues = listing.url.at(reverse("papers")), listing.counts.most_frequent("venue", TOP_VENUES)
    return Statistics(
        years_by_type(listing.counts.by("year", "type"), url),
        listing.counts.by("year")[None,],
        str(url.setting("year", UNDATED)),
        [
            VenueBar(venue, count, str(url.setting("venue", venue.slug)), percent(count / max(venues.values())))
            for venue, count in venues.items()
        ],
        members_network(listing, url),
    )
