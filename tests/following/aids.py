"""Fixtures and short-hands for following sources of the mock server."""

from dataclasses import asdict

import pytest

from catalog.curation.authors import save_author
from catalog.following import sources
from catalog.importing import lookups
from catalog.models import Author, Offer, Paper
from tests.services.mock_server import MockServer


@pytest.fixture
def server(db, settings):
    lookups._client_for.cache_clear()  # An earlier mock may have had this port, and asked for a pause.
    with MockServer() as mock:
        settings.SERVICES = asdict(mock.settings())
        yield mock


def add_member(given="Ilka", family="Marsland", **fields):
    member = Author.objects.filter(given=given, family=family).first() or Author(given=given, family=family)
    for name, value in {"is_member": True, **fields}.items():
        setattr(member, name, value)
    save_author(member, None)
    return member


def follow(address, member=None, **options):
    subscription = sources.subscription_to(address)
    for name, value in options.items():
        setattr(subscription, name, value)
    sources.follow(subscription, member, None)
    return subscription


def entry(key, title, author="Ilka Marsland", year=2022, **more):
    fields = {"title": title, "author": author, "journal": "Seasonal Notes", "year": year, **more}
    return f"@article{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items()) + "}\n"


def offered():
    return {str(offer): offer.kind for offer in Offer.objects.all()}


def offers(*titles):
    found = [offer for offer in Offer.objects.all() if str(offer) in titles]
    assert len(found) == len(titles)
    return found


def listed():
    return sorted(Paper.objects.listed().values_list("title_text", flat=True))
