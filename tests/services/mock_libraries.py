"""Crossref's search, OpenAlex and Zotero on the mock server, with builders for their records."""

import re

from tests.services.mock_server import Answer, crossref_item

# The failures that every service must survive, each with words of the message that it gives.
FAILURES = {
    "429": (Answer(status=429, headers={"Retry-After": "3600"}), "limiting requests"),
    "spent budget": (
        Answer(status=429, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "7200"}),
        "budget for them is renewed. Try again in 120 min",
    ),
    "timeout": (Answer("{}", delay=5), "did not answer in time"),
    "empty": (Answer(""), "empty reply"),
    "cut-off JSON": (Answer('{"results": [{"title": "Tha'), "cut off"),
    "cut-off connection": (Answer("{}", headers={"Content-Length": 500}), "cut off"),
    "other JSON": (Answer({"error": "Try later"}), "not the data"),
}


def crossref_work(doi, title, authors=("Ilka Marsland",), year=2022, container="Seasonal Notes", **more):
    """In the shape of Crossref's own API, which has lists of titles."""
    return crossref_item(doi, [title], authors, year, **{"container-title": [container] if container else []} | more)


def _words(text):
    return set(re.findall(r"\w+", text.lower()))


def serve_crossref(server, works):
    """A search gives the works that share the most words with the query, and like Crossref's it always gives some."""
    words = [
        _words(" ".join([*work["title"], *(name.get("family", "") for name in work.get("author", ()))]))
        for work in works
    ]

    def search(request):
        asked = _words(f"{request.query['query.bibliographic']} {request.query.get('query.author', '')}")
        ranked = sorted(zip(words, works, strict=True), key=lambda pair: -len(pair[0] & asked) / len(pair[0] | asked))
        selected = request.query["select"].split(",")
        best = [work for _, work in ranked[: int(request.query["rows"])]]
        items = [{name: work[name] for name in selected if name in work} for work in best]
        return Answer(
            {"status": "ok", "message-type": "work-list", "message": {"total-results": len(works), "items": items}}
        )

    server.on("/crossref/works", search)
    for work in works:
        server.on(f"/crossref/works/{work['DOI']}", Answer({"status": "ok", "message-type": "work", "message": work}))


def openalex_work(number, title, doi=None, abstract="", status="closed", copy=None, licence=None, grants=(), **more):
    index = {}
    for position, word in enumerate(abstract.split()):
        index.setdefault(word, []).append(position)
    journal = {"display_name": "Seasonal Notes", "type": "journal"}
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": doi and f"https://doi.org/{doi.lower()}",
        "title": title,
        "type": "article",
        "publication_date": "2022-01-01",
        "authorships": [{"author": {"id": None, "display_name": "I. Marsland"}, "raw_author_name": "Ilka Marsland"}],
        "primary_location": {"source": journal, "raw_type": "journal-article", "landing_page_url": None},
        "biblio": {"volume": None, "issue": None, "first_page": None, "last_page": None},
        "abstract_inverted_index": index or None,
        "open_access": {"is_oa": bool(copy), "oa_status": status, "oa_url": copy},
        "best_oa_location": copy and {"landing_page_url": copy, "pdf_url": None, "license": licence},
        "is_retracted": False,
        "awards": [{"funder_display_name": "Frost Fund", "funder_award_id": grant} for grant in grants],
        "cited_by_count": 0,
    } | more


def serve_openalex(server, works):
    """All the works are those of any person who is asked for."""

    def selected(work, request):
        return {name: work[name] for name in request.query["select"].split(",")}

    def page(request):
        name, _, value = request.query["filter"].partition(":")
        dois = {f"https://doi.org/{doi.lower()}" for doi in value.split("|")}
        if len(dois) > 100 or "," in value or len(request.target) > 4094:
            return Answer({"error": "Invalid query parameters error."}, 400)
        found = [work for work in works if name != "doi" or work["doi"] in dois]
        start = int(request.query["cursor"].replace("*", "0"))
        results = [selected(work, request) for work in found[start : start + int(request.query["per_page"])]]
        meta = {"count": len(found), "next_cursor": str(start + len(results)) if results else None}
        return Answer({"meta": meta, "results": results})

    def one(request):
        doi = request.path.partition("doi:")[2].lower()
        found = [work for work in works if work["doi"] == f"https://doi.org/{doi}"]
        return Answer(selected(found[0], request)) if found else Answer(status=404)

    server.on("/openalex/works", page)
    server.on("/openalex/works/*", one)


def zotero_item(key, title, version=1, date="2022-00-00", **more):
    data = {
        "key": key,
        "version": version,
        "itemType": "journalArticle",
        "title": title,
        "creators": [{"creatorType": "author", "firstName": "Ilka", "lastName": "Marsland"}],
        "publicationTitle": "Seasonal Notes",
        "date": date[:4],
        "extra": "",
        "tags": [],
    }
    return {"key": key, "version": version, "meta": {"parsedDate": date}, "data": data | more}


def zotero_library(items, version=None, key=None):
    """Gives the function that answers for the library. With a `key`, it is private."""
    version = version or max((item["version"] for item in items), default=0)

    def answer(request):
        headers = {"Last-Modified-Version": version}
        if key and request.headers["Zotero-API-Key"] != key:
            return Answer("Forbidden", 403)
        if int(request.headers.get("If-Modified-Since-Version", -1)) >= version:
            return Answer(status=304, headers=headers)
        found = [item for item in items if item["version"] > int(request.query.get("since", 0))]
        if request.query.get("format") == "versions":
            return Answer({item["key"]: item["version"] for item in found}, headers=headers)
        start = int(request.query.get("start", 0))
        end = start + min(int(request.query.get("limit", 25)), 100)
        link = f'<{request.path}?start={end}>; rel="next"' if end < len(found) else None
        return Answer(found[start:end], headers=headers | {"Total-Results": len(found), "Link": link})

    return answer
