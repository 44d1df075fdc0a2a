"""A list as an Atom feed."""

from datetime import datetime
from typing import Any
from xml.sax.xmlreader import AttributesImpl

from django.template.loader import get_template
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import gettext as _
from django.utils.xmlutils import SimplerXMLGenerator

from catalog.bibliography.folding import without_controls
from catalog.models import Catalogue, Paper, SiteSettings
from catalog.store.bulk import where_in

from .listing import Listing


class _PaperFeed(Atom1Feed):
    """Django's has room for only one author an entry."""

    def add_item_elements(self, handler: SimplerXMLGenerator, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        for name in item["authors"]:
            handler.startElement("author", AttributesImpl({}))
            handler.addQuickElement("name", name)
            handler.endElement("author")

    def latest_post_date(self) -> datetime:
        return Catalogue.current().changed_at


def atom_feed(listing: Listing, paper_ids: list[int], origin: str) -> str:
    group = _text(SiteSettings.current().name) or _("Publications")
    address = origin + str(listing.address.at(reverse("feed")))
    feed = _PaperFeed(
        title=" · ".join(filter(None, [group, _text(listing.description)])),
        link=origin + str(listing.address),
        description="",
        author_name=group,
        feed_url=address,
        feed_guid=address,
    )
    rows = where_in(Paper.objects.values_list("id", "added_at", "updated_at"), "id", paper_ids)
    times, summary = {id_: pair for id_, *pair in rows}, get_template("embed/feed_summary.html")
    for entry in listing.entry_maker("none", origin).entries(paper_ids):
        feed.add_item(
            title=_text(entry.record.title.as_plain()),
            link=entry.url,
            unique_id=entry.url,
            description=_text(summary.render({"entry": entry})),
            pubdate=times[entry.id][0],
            updateddate=times[entry.id][1],
            authors=[_text(str(name)) for name in entry.record.creators],
        )
    return feed.writeString("utf-8")


def _text(text: str) -> str:
    return " ".join(without_controls(text).split())
