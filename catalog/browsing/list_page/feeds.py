"""A list as an Atom feed."""

import io
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from xml.sax.xmlreader import AttributesImpl

from django.template.loader import get_template
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.utils.xmlutils import SimplerXMLGenerator

from catalog.bibliography.folding import without_controls
from catalog.models import Catalogue, Paper, SiteSettings
from catalog.store.bulk import chunks, where_in

from .coins import MAX_COINS_NAMES
from .items import ListItem
from .listing import Listing

_END = "</feed>"


class _PaperFeed(Atom1Feed):
    """Django's Atom feed, with room for more than one author in an entry."""

    def add_item_elements(self, handler: SimplerXMLGenerator, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        for name in item["authors"]:
            handler.startElement("author", AttributesImpl({}))
            handler.addQuickElement("name", name)
            handler.endElement("author")

    def latest_post_date(self) -> datetime:
        return Catalogue.current().changed_at


def atom_feed(listing: Listing, paper_ids: list[int], origin: str) -> Iterator[str]:
    """Yield the feed bit by bit, since it may hold a whole catalogue."""
    group = _text(SiteSettings.current().translated.name) or _("Publications")
    feed_url = origin + str(listing.url.at(reverse("feed")))
    feed = _PaperFeed(
        title=" · ".join(filter(None, [group, _text(listing.description)])),
        link=origin + str(listing.url),
        description="",
        language=get_language(),
        author_name=group,
        feed_url=feed_url,
        feed_guid=feed_url,
    )
    yield feed.writeString("utf-8").removesuffix(_END)
    for items in chunks(listing.item_maker("none", origin).items(paper_ids), 100):
        yield _entries(feed, items)
    yield _END


def _entries(feed: _PaperFeed, items: list[ListItem]) -> str:
    rows = where_in(Paper.objects.values_list("id", "added_at", "updated_at"), "id", [item.id for item in items])
    times = {id_: (added, updated) for id_, added, updated in rows}
    summary = get_template("embed/feed_summary.html")
    feed.items = []
    for item in (item for item in items if item.id in times):  # A paper may have been deleted meanwhile.
        added, updated = times[item.id]
        feed.add_item(
            title=_text(item.record.title.as_plain()),
            link=item.url,
            unique_id=item.url,
            description=_text(summary.render({"item": item})),
            pubdate=added,
            updateddate=updated,
            authors=[_text(str(name)) for name in item.record.creators.names[:MAX_COINS_NAMES]],
        )
    feed.write_items(SimplerXMLGenerator(text := io.StringIO(), short_empty_elements=True))
    return text.getvalue()


def _text(text: str) -> str:
    return " ".join(without_controls(text).split())
