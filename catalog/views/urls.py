from django.conf import settings
from django.urls import path, re_path

from . import accounts, citations, exports, harvesting, linked_data, own_lists, refusals, sparql
from .pages import crawling, dialogs, files, group, lists, papers, reports, syndication

_KIND_AND_SLUG = r"(?P<kind>papers|authors|venues)/(?P<slug>[-a-zA-Z0-9_]+)\Z"

# These have one address, whatever the language.
untranslated_patterns = [
    path("healthz", refusals.healthz, name="healthz"),
    path("admin/link/first-administrator/", accounts.first_administrator, name="first-administrator"),
    path("admin/link/new-password/", accounts.new_password, name="new-password"),
    re_path(rf"^resource/{_KIND_AND_SLUG}", linked_data.resource, name="resource"),
    re_path(rf"^data/{_KIND_AND_SLUG}", linked_data.data, name="data"),
    path(".well-known/void", linked_data.void, name="void"),
    path("oai", harvesting.oai, name="oai"),
    path("papers/<slug:slug>/<slug:name>.pdf", files.attachment, name="attachment"),
    path("papers/<slug:slug>/picture.<slug:extension>", files.paper_picture, name="paper-picture"),
    path("authors/<slug:slug>/photo", files.photo, name="photo"),
    path("projects/<slug:slug>/picture.<slug:extension>", files.project_picture, name="project-picture"),
    path("site/logo", files.logo, name="logo"),
    re_path(r"^site/accent-(?P<colour>[0-9a-fA-F]{6})\.css\Z", files.accent, name="accent"),
    path("sitemap.xml", crawling.sitemap, name="sitemap"),
    path("robots.txt", crawling.robots, name="robots"),
]
# These are also found under the prefix of each further language.
urlpatterns = [
    path("export.<slug:extension>", exports.export_list, name="export"),
    path("papers/<slug:slug>.<slug:extension>", exports.export_paper, name="paper-export"),
    path("papers/<slug:slug>/cite/", citations.cite, name="cite"),
    re_path(rf"^page/{_KIND_AND_SLUG}", linked_data.data_page, name="data-page"),
    path("", lists.papers, name="papers"),
    path("papers/<slug:slug>/", papers.paper, name="paper"),
    path("authors/", lists.authors, name="authors"),
    path("authors/<slug:slug>/", lists.author, name="author"),
    path("venues/", lists.venues, name="venues"),
    path("venues/<slug:slug>/", lists.venue, name="venue"),
    path("overview/", group.overview, name="overview"),
    path("projects/", group.projects, name="projects"),
    path("projects/<slug:slug>/", group.theme, {"kind": "projects"}, name="project"),
    path("topics/", group.topics, name="topics"),
    path("topics/<slug:slug>/", group.theme, {"kind": "topics"}, name="topic"),
    re_path(
        r"^(?P<kind>authors|projects)/(?P<slug>[-a-zA-Z0-9_]+)/(?P<name>papers\.bib|feed\.atom|embed\.html)\Z",
        own_lists.own_list,
        name="own-list",
    ),
    path("suggestions/", lists.suggest, name="suggestions"),
    path("stats/", lists.stats, name="stats"),
    path("report/", reports.report, name="report"),
    path("embed/", syndication.embed, name="embed"),
    path("embed/snippets/", dialogs.embed_snippets, name="embed-snippets"),
    path("embed.js", syndication.embed_script, name="embed-script"),
    path("feed.atom", syndication.feed, name="feed"),
    path("key/<path:key>", papers.by_key, name="key"),
    path("doi/<path:doi>", papers.by_doi, name="doi"),
]
if settings.SPARQL_ENABLED:
    urlpatterns.append(path("sparql", sparql.sparql, name="sparql"))
