"""Everything that a visitor or a program can get from the site."""

import html
import io
import re
import zipfile
from urllib.parse import urlencode, urlsplit

from django.urls import resolve

from catalog.api import urls as api_urls
from catalog.models import Author, Paper, Project, Topic, Venue
from catalog.publishing.exports import BY_EXTENSION
from catalog.views import urls as site_urls

_FOR_ANY_LIST = [
    *("/", "/stats/", "/report/", "/embed/", "/embed/snippets/", "/feed.atom", "/suggestions/"),
    *(f"/api/v1/{kind}/" for kind in ("papers", "authors", "venues")),
    *(f"/export.{extension}" for extension in BY_EXTENSION),
]
_OTHERS = """/overview/ /projects/ /topics/ /authors/ /venues/
    /sitemap.xml /robots.txt /.well-known/void /api/v1/ /export.bib?dialect=biblatex
    /report/?preset=cv /report/?preset=funder /export.xlsx?preset=funder /export.docx?preset=grant
    /oai?verb=Identify /oai?verb=ListSets /oai?verb=ListRecords&metadataPrefix=oai_dc""".split()
_ALL_TRIPLES = "/sparql?" + urlencode({"query": "SELECT * { ?s ?p ?o } ORDER BY ?s ?p ?o"})
# These send a file as it is, or nothing of the catalogue's.
_WITHOUT_PAPERS = {"attachment", "photo", "logo", "accent", "embed-script", "api-schema", "healthz"}
_WITHOUT_PAPERS |= {"paper-picture", "project-picture", "first-administrator", "new-password"}


def urls_of(obj):
    kind = {Paper: "papers", Author: "authors", Venue: "venues"}[type(obj)]
    urls = [f"/{kind}/{obj.slug}/", f"/api/v1/{kind}/{obj.slug}/"]
    urls += [f"/{view}/{kind}/{obj.slug}" for view in ("resource", "data", "page")]
    if kind == "papers":
        urls += [f"/papers/{obj.slug}{end}" for end in ("/cite/", *(f".{extension}" for extension in BY_EXTENSION))]
        urls += [f"/key/{obj.key}", *([f"/doi/{obj.doi}"] if obj.doi else [])]
    return urls


def every_public_response(client, *queries):
    """By address, the response, with its body as `.data`. A new view fails this until it is visited here."""
    urls = [*_FOR_ANY_LIST, *_OTHERS, _ALL_TRIPLES, *(f"{url}?{query}" for url in _FOR_ANY_LIST for query in queries)]
    urls += [url for model in (Paper, Author, Venue) for obj in model.objects.public() for url in urls_of(obj)]
    urls += [theme.get_absolute_url() for model in (Project, Topic) for theme in model.objects.public()]
    for owner in (*Author.objects.public(), *Project.objects.public()):
        urls += [owner.get_absolute_url() + name for name in ("papers.bib", "feed.atom", "embed.html")]
    views = {
        pattern.name for pattern in (*api_urls.urlpatterns, *site_urls.urlpatterns, *site_urls.untranslated_patterns)
    }
    views -= {model.__name__.lower() for model in (Project, Topic) if not model.objects.public()}
    assert views - _WITHOUT_PAPERS <= {resolve(urlsplit(url).path).url_name for url in urls}
    responses = {url: client.get(url) for url in urls}
    responses[f"{_ALL_TRIPLES}#page"] = client.get(_ALL_TRIPLES, headers={"accept": "text/html"})
    for url, response in responses.items():
        assert response.status_code in (200, 302, 303), url
        response.data = response.getvalue()
    return responses


def as_text(response):
    """The headers and the body, with an office file unpacked."""
    parts = [response.data]
    if response.data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(response.data))
        parts = [archive.read(name) for name in archive.namelist() if name.endswith((".xml", ".rels"))]
    headers = [f"{name}: {value}" for name, value in response.items() if name != "ETag"]
    return re.sub(
        r"\d{4}-\d\d-\d\dT[\d:.]+|\d\d:\d\d:\d\d GMT",
        "TIME",
        html.unescape("\n".join([*headers, *map(bytes.decode, parts)])),
    )
