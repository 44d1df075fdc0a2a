"""Works from OpenAlex: those with given DOIs, and those of a person."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from msgspec.structs import replace

from catalog.bibliography.access import CLOSED, licence_named, parse_access
from catalog.bibliography.folding import tidy
from catalog.bibliography.identifiers import find_doi, parse_orcid
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Byline
from catalog.bibliography.record import PaperType, Record, Status
from catalog.formats.contract import Reading
from catalog.formats.draft import Draft, read_record
from catalog.formats.fields import ISSUED_BY_INSTITUTION, joined_pages, plain
from catalog.formats.type_names import type_named

from .client import Client
from .contract import Harvest, NotAllowedError, NotFoundError, ServiceError, State
from .replies import doi_path, garbled, json_object, list_at, text_at, value_at

BATCH_SIZE = 100  # The most DOIs in one filter, and the most works on one page.
MAX_WORKS = 5000  # For one person. A profile with more has collected many namesakes.

_MAX_AUTHORSHIPS = 100  # A list of works cuts each byline here.
_MAX_FILTER_CHARS = 3500  # A request line may have about 4,000.
_FILTER_SYNTAX = re.compile(r"[,|+]")
_PROFILE = re.compile(r"A[0-9]{1,15}", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://)?(?:api\.|www\.)?openalex\.org/(?:authors/|people/)?|openalex[ :]+", re.IGNORECASE)
_ABSTRACT_HEADING = re.compile(r"^(?:ABSTRACT|Abstract)[.:]? (?=[A-Z][a-z]*,? [a-z])")  # Not "Abstract State Machines".
_FACTS = "id doi title abstract_inverted_index open_access best_oa_location is_retracted".split()
_BY_DOI = [*_FACTS, "awards", "cited_by_count"]
_OF_A_PERSON = [*_FACTS, *"type publication_date authorships primary_location biblio".split()]
_NO_PUBLICATIONS = ("paratext", "peer-review", "supplementary-materials", "grant")


class Work(NamedTuple):
    """What OpenAlex adds to a known paper."""

    record: Record  # Only the title, DOI, abstract, open access and retraction.
    grants: list[tuple[str, str]]  # Each with its funder and its number.
    citations: int | None


def parse_person(text: str) -> str:
    """Return the ORCID iD or the profile's id in text such as `https://openalex.org/A123`, or else ""."""
    if not (start := _ADDRESS.match(text := text.strip())):
        return ""
    rest = re.split(r"[?#]", text[start.end() :])[0].rstrip("/")
    return rest.upper() if _PROFILE.fullmatch(rest) else parse_orcid(rest)


def works_with(client: Client, dois: Sequence[str], patience: float = math.inf) -> dict[str, Work]:
    """Return the works that OpenAlex has for at most BATCH_SIZE DOIs, by their DOI in lower case."""
    found: list[Any] = []
    for group in _filters([doi for doi in dois if not _FILTER_SYNTAX.search(doi)]):
        found += _listed(client, f"doi:{group}", _BY_DOI, patience)
    for doi in filter(_FILTER_SYNTAX.search, dois):
        with suppress(NotFoundError):
            found.append(_get(client, f"works/doi:{doi_path(doi)}", {"select": ",".join(_BY_DOI)}, patience))
    # Where OpenAlex has a work twice, the more cited one comes last and stands.
    works = sorted(filter(None, map(_work, found)), key=lambda work: work.citations or 0)
    return {work.record.doi.lower(): work for work in works}


def fetch(client: Client, person: str, state: State) -> Harvest:
    """Return all the works of an ORCID iD or of a profile's id. OpenAlex tells only paying users what has changed."""
    if not (_PROFILE.fullmatch(person) or person == parse_orcid(person)):
        raise ServiceError(f"“{person[:80]}” is not an ORCID iD or the id of a profile in OpenAlex.")
    condition = f"authorships.author.{'id' if _PROFILE.fullmatch(person) else 'orcid'}:{person}"
    readings = [
        _reading(work)
        for work in _listed(client, condition, _OF_A_PERSON, math.inf)
        if text_at(work, "type") not in _NO_PUBLICATIONS
    ]
    return Harvest(readings, {}, [] if readings else ["OpenAlex lists no work for this person."])


def _filters(dois: list[str]) -> Iterator[str]:
    """Yield the DOIs joined by `|`, in as few parts as the length of a request allows."""
    joined = "|".join(dois)
    if len(dois) > 1 and len(urlencode({"": joined}, safe="/")) > _MAX_FILTER_CHARS:
        yield from _filters(dois[: len(dois) // 2])
        yield from _filters(dois[len(dois) // 2 :])
    elif dois:
        yield joined


def _listed(client: Client, condition: str, selected: list[str], patience: float) -> list[Any]:
    """Return the works of all the pages of a list."""
    works: list[Any] = []
    query = {"filter": condition, "select": ",".join(selected), "per_page": str(BATCH_SIZE), "cursor": "*"}
    while True:
        page = _get(client, "works", query, patience)
        results, count = page.get("results"), text_at(page, "meta", "count")
        if not isinstance(results, list) or not count.isdecimal():
            raise garbled("OpenAlex")
        if int(count) > MAX_WORKS:
            raise ServiceError(f"OpenAlex lists {int(count):,} works here, and at most {MAX_WORKS:,} are followed.")
        works += results
        query["cursor"] = text_at(page, "meta", "next_cursor")
        if not (results and query["cursor"]) or len(works) >= int(count):
            break
    if len(works) < 0.9 * int(count):  # The count can be a little off, but not by a lost page.
        raise garbled("OpenAlex")
    return works


def _get(client: Client, path: str, query: dict[str, str], patience: float) -> dict[str, Any]:
    key = client.settings.openalex_key
    try:
        reply = client.get(
            f"{client.settings.openalex_url.rstrip('/')}/{path}?{urlencode(query, safe='/')}",
            headers={"Accept": "application/json"},
            credentials={"Authorization": f"Bearer {key}"} if key else None,
            patience=patience,
        )
    except NotAllowedError as error:
        raise ServiceError("OpenAlex does not let Pubshelf in. Check the key in PUBSHELF_OPENALEX_KEY.") from error
    return json_object(reply, "OpenAlex")


def _work(work: Any) -> Work | None:
    record = read_record(partial(_fill_facts, work), line=None, text="").record
    if record is None or not record.doi:
        return None
    awards = (
        (text_at(each, "funder_display_name"), text_at(each, "funder_award_id")) for each in list_at(work, "awards")
    )
    grants = [(tidy(funder), tidy(number)) for funder, number in awards if number]
    citations = text_at(work, "cited_by_count")
    return Work(record, grants, int(citations) if re.fullmatch(r"[0-9]{1,9}", citations) else None)


def _reading(work: Any) -> Reading:
    reading = read_record(partial(_fill, work), line=None, text=json.dumps(work))
    reading.key = text_at(work, "id").rpartition("/")[2]
    return reading


def _fill_facts(work: Any, draft: Draft) -> None:
    draft.title = from_exporter(text_at(work, "title"))
    draft.abstract = from_exporter(_abstract(value_at(work, "abstract_inverted_index")))
    draft.set("doi", find_doi(text_at(work, "doi")))
    if value_at(work, "is_retracted") is True:
        draft.status = Status.RETRACTED
    draft.set("open_access", parse_access(text_at(work, "open_access", "oa_status")))
    copy = value_at(work, "best_oa_location")
    draft.set("open_url", text_at(copy, "pdf_url") or text_at(work, "open_access", "oa_url"))
    # "other-oa" and "publisher-specific-oa" name no licence.
    draft.set("licence", licence_named(text_at(copy, "license").upper()))


def _abstract(index: Any) -> str:
    """Return the text of an inverted index, which gives the positions of each word."""
    words = {
        int(position): word
        for word in (index if isinstance(index, dict) else ())
        for position in list_at(index, word)
        if re.fullmatch(r"[0-9]{1,9}", str(position))
    }
    return _ABSTRACT_HEADING.sub("", " ".join(words[position] for position in sorted(words)))


def _fill(work: Any, draft: Draft) -> None:
    _fill_facts(work, draft)
    if draft.values.get("open_access") == CLOSED:  # It would be offered as news for every paper that is listed.
        del draft.values["open_access"]
    draft.set_date(text_at(work, "publication_date").removesuffix("-01-01"))  # That day stands for an unknown one.
    draft.authors = _byline(list_at(work, "authorships"))
    place = value_at(work, "primary_location")
    draft.type = _type(work, place)
    source, printed = plain(text_at(place, "source", "display_name")), plain(text_at(place, "raw_source_name"))
    match text_at(place, "source", "type"):
        case "book series":
            draft.set("series", source)
            draft.set("container", "" if printed.lower() == source.lower() else printed)
        case "ebook platform":
            draft.set("container", printed)
        case "repository" if draft.type != PaperType.PREPRINT:
            draft.set("institution" if draft.type in ISSUED_BY_INSTITUTION else "howpublished", source)
        case "repository":
            draft.set("container", source.partition(" (")[0])  # As in "arXiv (Cornell University)".
        case _:
            draft.set("container", source or printed)
    details = value_at(work, "biblio")
    draft.set("volume", text_at(details, "volume"))
    draft.set("number", text_at(details, "issue"))
    draft.set("pages", joined_pages(text_at(details, "first_page"), text_at(details, "last_page")))
    if "doi" not in draft.values:
        draft.add_links(text_at(place, "landing_page_url"))


def _type(work: Any, place: Any) -> PaperType:
    """Return a work's type. OpenAlex calls much an article that its registry or its source shows to be none."""
    type_ = type_named(text_at(work, "type")) or PaperType.MISC
    if type_ != PaperType.ARTICLE:
        return type_
    if text_at(place, "raw_type") == "proceedings-article" or text_at(place, "source", "type") == "conference":
        return PaperType.INPROCEEDINGS
    return PaperType.MISC if text_at(place, "source", "type") == "repository" else type_


def _byline(authorships: list[Any]) -> Byline:
    """Return the names as printed. A profile's ORCID iD is left out, since the profile may be a namesake's."""
    names = (
        replace(name, orcid=parse_orcid(text_at(each, "raw_orcid")))
        for each in authorships
        if (name := parse_name(plain(text_at(each, "raw_author_name") or text_at(each, "author", "display_name"))))
    )
    return Byline(tuple(names), and_others=len(authorships) == _MAX_AUTHORSHIPS)
