import pytest
from django.http import QueryDict

from catalog.browsing.list_page import listing
from catalog.store import search
from catalog.store.search import finding

# From the best match to the worst. The worse ones are the newer.
MATCHES = {
    "exact": "title = {Tide Pools}",
    "phrase": "title = {Life in Tide Pools}",
    "apart": "title = {Pools at Low Tide}",
    "prefix": "title = {Tidewater Poolside}",
    "venue": "title = {Crabs}, journal = {Tide Pools}",
    "abstract": "title = {Snails}, abstract = {On tide pools.}",
    "rest": "title = {Kelp}, abstract = {By tidewater poolsides.}",
}


@pytest.mark.parametrize("short_list", [0, 3, 1000])
def test_matches_come_in_one_order_however_long_their_list(add_bibtex, monkeypatch, short_list):
    entries = [
        f"@article{{{name}{age}, {fields}, author = {{Ann {family}}}, year = {2000 + 2 * rank - age}}}"
        for rank, (name, fields) in enumerate(MATCHES.items())
        for age, family in ((1, "Marsland"), (0, "Vance"))
    ]
    add_bibtex("\n".join([*entries, "@misc{other, title = {Kites}, year = 2024}"]), "tides.bib")
    monkeypatch.setattr(listing, "PAGE_SIZE", 3)
    monkeypatch.setattr(listing, "EARLY_ROWS", 15)
    for module in (search, finding):
        monkeypatch.setattr(module, "FEW_MATCHES", short_list)

    def years(query):
        pages = (listing.Listing(QueryDict(f"{query}&page={number}"), "/") for number in range(1, 7))
        return [item.record.year for page in pages for item in page.items]

    ranked = [2000 + 2 * rank - age for rank in range(len(MATCHES)) for age in (0, 1)]
    assert years("q=tide pools") == ranked
    assert years("q=tide pools&from=2003") == ranked[4:]
    assert years("q=year:2001-2004") == [2004, 2003, 2002, 2001]
