"""A mock of the outside services on loopback, and builders for replies in their shapes.

with MockServer() as server:
    server.serve_doi("10.5555/thaw", crossref_item("10.5555/thaw", "Thaw Sensors"))
    look_up(Client(server.settings()), ["10.5555/thaw"])
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import escape

import pyoxigraph

from catalog.services.contract import ServiceSettings

ORCID_ID = "0000-0002-1825-0097"  # ORCID's own fictitious researcher.
SERVICES = ("doi", "arxiv", "orcid", "crossref", "openalex", "zotero", "dblp_sparql")
BOT_CHALLENGE = "<!DOCTYPE html><html><head><title>Making sure you are not a bot</title></head><body></body></html>"


@dataclass
class Answer:
    body: str | bytes | dict | list = b""
    status: int = 200
    headers: dict = field(default_factory=dict)  # A header set to None is not sent.
    delay: float = 0  # Seconds of silence before the answer.
    drip: float = 0  # Seconds between the bytes of the body.

    @property
    def data(self):
        body = json.dumps(self.body) if isinstance(self.body, dict | list) else self.body
        return body.encode() if isinstance(body, str) else body


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    target: str  # The path and query as they were sent.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock, url = self.server.mock, urlsplit(self.path)
        request = Request(unquote(url.path), {k: v[0] for k, v in parse_qs(url.query).items()}, self.headers, self.path)
        answer = mock.answer(request)
        data = answer.data
        mock.stopping.wait(answer.delay)
        with suppress(ConnectionError):  # The client has given up, as some tests want it to.
            self.send_response(answer.status)
            for name, value in ({"Content-Length": len(data)} | answer.headers).items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            for piece in [bytes([byte]) for byte in data] if answer.drip else [data]:
                self.wfile.write(piece)
                mock.stopping.wait(answer.drip)

    def log_message(self, *arguments):
        """Requests are recorded in `MockServer.requests`."""


class MockServer:
    """Whatever has not been given an answer is a 404."""

    def __init__(self, tls=None):
        self.requests = []
        self.stopping = threading.Event()
        self._routes = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http{'s' if tls else ''}://{self.host}"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **changes):
        """Every service is this server, typed URLs may lead to it, and nothing pauses."""
        urls = {f"{name}_url": f"{self.url}/{name}" for name in SERVICES}
        return ServiceSettings(**(urls | {"intranet_hosts": (self.host,), "pace": 0} | changes))

    def variables(self):
        """The environment in which a real installation asks this server for every service."""
        return {f"PUBSHELF_{name.upper()}_URL": f"{self.url}/{name}" for name in SERVICES}

    def on(self, path, *answers):
        """Answers, or functions from a Request to one, in turn. The last repeats. A closing `*` matches any rest."""
        self._routes[path] = list(answers)
        return self.url + path

    def answer(self, request):
        self.requests.append(request)
        starts = (path for path in self._routes if path.endswith("*") and request.path.startswith(path[:-1]))
        answers = self._routes.get(request.path) or self._routes.get(next(starts, None)) or [Answer("No.", 404)]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        return answer(request) if callable(answer) else answer

    def serve_file(self, path, body):
        """With an ETag that is honoured. Returns the file's URL."""
        etag = f'"{hash(body):x}"'
        same, whole = Answer(status=304), Answer(body, headers={"ETag": etag})
        return self.on(path, lambda request: same if request.headers["If-None-Match"] == etag else whole)

    def serve_doi(self, doi, item):
        """After a redirect to the registry, as doi.org does."""
        path = f"/registry/{len(self._routes)}"
        self.on(path, Answer(item))
        self.on(f"/doi/{doi}", Answer(status=302, headers={"Location": self.url + path}))

    def serve_arxiv(self, entries):
        """`entries` maps ids to what `arxiv_entry` makes."""

        def query(request):
            known = [entries[each] for each in request.query["id_list"].split(",") if each in entries]
            return Answer(arxiv_feed(known[: int(request.query.get("max_results", 10))]))

        self.on("/arxiv/api/query", query)

    def serve_orcid(self, works, orcid=ORCID_ID):
        """`works` are what `orcid_work` makes."""
        by_code = {str(work["put-code"]): work for work in works}

        def details(request):
            codes = request.path.rpartition("/")[2].split(",")
            if len(codes) > 100:
                return Answer({"developer-message": "Too many put codes"}, 400)
            return Answer({"bulk": [{"work": by_code[code]} for code in codes]})

        self.on(f"/orcid/v3.0/{orcid}/works", Answer({"group": [orcid_group(work) for work in works]}))
        self.on(f"/orcid/v3.0/{orcid}/works/*", details)

    def serve_dblp(self, pid, records, kind="Person"):
        """`records` are what `dblp_record` makes. The person is the first author of each."""
        statements = f"<PERSON> a dblp:Creator, dblp:{kind} . {' '.join(records)}"
        self.serve_dblp_graph(_DBLP_PREFIXES + statements.replace("<PERSON>", f"<https://dblp.org/pid/{pid}>"))

    def serve_dblp_graph(self, turtle):
        """Runs the queries that it gets."""
        store = pyoxigraph.Store()
        store.load(turtle, pyoxigraph.RdfFormat.TURTLE)
        as_json = pyoxigraph.QueryResultsFormat.JSON
        self.on(
            "/dblp_sparql/sparql", lambda request: Answer(store.query(request.query["query"]).serialize(format=as_json))
        )


def crossref_item(doi, title, authors=("Ilka Marsland",), year=2022, **more):
    people = [dict(zip(("given", "family"), name.rsplit(" ", 1), strict=True)) for name in authors]
    item = {"DOI": doi, "type": "journal-article", "title": title, "author": people, "source": "Crossref"}
    return item | {"container-title": "Seasonal Notes", "issued": {"date-parts": [[year]]}} | more


def arxiv_entry(arxiv_id, title, authors=("Ilka Marsland",), published="2022-03-04", summary="", doi=""):
    people = "".join(f"<author><name>{escape(name)}</name></author>" for name in authors)
    return (
        f"<entry><id>http://arxiv.org/abs/{arxiv_id}v2</id><published>{published}T10:00:00Z</published>"
        f"<title>{escape(title)}</title><summary>{escape(summary)}</summary>{people}"
        f'{f"<arxiv:doi>{doi}</arxiv:doi>" if doi else ""}<arxiv:primary_category term="cs.DC"/></entry>'
    )


def arxiv_feed(entries):
    namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<feed {namespaces}><title>Query</title>{"".join(entries)}</feed>'


def orcid_identifier(kind, value, relationship="self"):
    return {"external-id-type": kind, "external-id-value": value, "external-id-relationship": relationship}


def orcid_work(code, title, authors=("Ilka Marsland",), year=2022, doi="", modified=1, **more):
    return {
        "put-code": code,
        "last-modified-date": {"value": modified},
        "type": "journal-article",
        "title": {"title": {"value": title}, "subtitle": None},
        "journal-title": {"value": "Seasonal Notes"},
        "publication-date": {"year": {"value": str(year)}, "month": None, "day": None},
        "external-ids": {"external-id": [orcid_identifier("doi", doi)] if doi else []},
        "contributors": {"contributor": [{"credit-name": {"value": name}} for name in authors]},
        "citation": None,
        "url": None,
    } | more


def orcid_group(*works):
    summaries = [{k: v for k, v in work.items() if k not in ("contributors", "citation")} for work in works]
    return {"external-ids": works[0]["external-ids"], "work-summary": summaries}


_DBLP_PREFIXES = "PREFIX dblp: <https://dblp.org/rdf/schema#> PREFIX bibtex: <http://purl.org/net/nknouf/ns/bibtex#> "


def dblp_record(key, title, authors=("Ilka Marsland",), year=2022, doi="", more=""):
    people = ["<PERSON>", *(f"<https://dblp.org/pid/00/{number}>" for number in range(1, len(authors)))]
    signatures = "".join(
        f'dblp:authoredBy {person}; dblp:hasSignature [a dblp:AuthorSignature; dblp:signatureDblpName "{name}"; '
        f"dblp:signatureCreator {person}; dblp:signatureOrdinal {number}]; "
        for number, (name, person) in enumerate(zip(authors, people, strict=True), 1)
    )
    links = f"dblp:doi <https://doi.org/{doi}>; dblp:documentPage <https://doi.org/{doi}>; " if doi else ""
    return (
        f"<https://dblp.org/rec/{key}> a dblp:Publication, dblp:Article; dblp:bibtexType bibtex:Article; {signatures}"
        f'dblp:title "{title}."; dblp:numberOfCreators {len(authors)}; dblp:yearOfPublication "{year}"; {links}{more}'
        'dblp:publishedIn "Seasonal Notes"; dblp:publishedInJournal "Seasonal Notes" .'
    )


def dblp_xml_record(key, title, authors=("Ilka Marsland",), year=2022, doi=""):
    people = "".join(f"<author>{escape(name)}</author>" for name in authors)
    return (
        f'<article key="{key}" mdate="2024-01-01">{people}<title>{escape(title)}.</title><year>{year}</year>'
        f"<journal>Seasonal Notes</journal>{f'<ee>https://doi.org/{doi}</ee>' if doi else ''}</article>"
    )


def dblp_person(pid, records):
    namesake = (
        '<homonyms n="1"><h><person key="homepages/00/1"><author>Ilka Marsland 0002</author></person></h></homonyms>'
    )
    return (
        f'<?xml version="1.0" encoding="US-ASCII"?>\n<dblpperson name="Ilka Marsland" pid="{pid}">'
        f'<person key="homepages/{pid}"><author pid="{pid}">Ilka Marsland</author></person>{namesake}'
        f"{''.join(f'<r>{record}</r>' for record in records)}</dblpperson>"
    )
