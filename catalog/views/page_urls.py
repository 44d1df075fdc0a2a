from django.urls import path, re_path

from .pages import crawling, dialogs, files, lists, papers, syndication

urlpatterns = [
    path("", lists.papers, name="papers"),
    path("papers/<slug:slug>/", papers.paper, name="paper"),
    path("papers/<slug:slug>/<slug:name>.pdf", files.attachment, name="attachment"),
    path("authors/", lists.authors, name="authors"),
    path("authors/<slug:slug>/", lists.author, name="author"),
    path("authors/<slug:slug>/photo", files.photo, name="photo"),
    path("venues/", lists.venues, name="venues"),
    path("venues/<slug:slug>/", lists.venue, name="venue"),
    path("stats/", lists.stats, name="stats"),
    path("report/", dialogs.report, name="report"),
    path("embed/", syndication.embed, name="embed"),
    path("embed/snippets/", dialogs.embed_snippets, name="embed-snippets"),
    path("embed.js", syndication.embed_script, name="embed-script"),
    path("feed.atom", syndication.feed, name="feed"),
    path("key/<path:key>", papers.by_key, name="key"),
    path("doi/<path:doi>", papers.by_doi, name="doi"),
    path("site/logo", files.logo, name="logo"),
    re_path(r"^site/accent-(?P<colour>[0-9a-fA-F]{6})\.css\Z", files.accent, name="accent"),
    path("sitemap.xml", crawling.sitemap, name="sitemap"),
    path("robots.txt", crawling.robots, name="robots"),
]
