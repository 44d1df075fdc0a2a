"""What /stats/ shows of a list."""

from typing import NamedTuple

from django.urls import reverse

from catalog.models import Venue

from .charts import YearChart, percent, years_by_type
from .listing import Listing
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
    venues: list[VenueBar]
    network: Network | None


def statistics(listing: Listing) -> Statistics:
    papers, cells = listing.counts.papers(), listing.counts.cells
    address, venues = listing.address.at(reverse("papers")), papers.most_frequent("venue", TOP_VENUES)
    return Statistics(
        years_by_type(cells, address),
        sum(cell.papers for cell in cells if cell.year is None),
        [
            VenueBar(v, count, str(address.setting("venue", v.slug)), percent(count / venues[0][1]))
            for v, count in venues
        ],
        members_network(papers, address),
    )
