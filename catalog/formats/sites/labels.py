"""The field names of sites' themes, and which column of a sheet each of them means."""

from catalog.bibliography.links import LinkKind

from ..sheets.columns import LABELS, LINK_LABELS, LINKS, label_of

# Each of a sheet's labels, or of the few that only sites need, with the other names that sites have for it.
_SYNONYMS = {
    "citationkey": "key citekey bibkey bibid",
    "title": "papername",
    "authors": "authorlist authorslist people coauthors",
    "publishedin": "venuefull fullvenue conferencefull journalfull containertitle",
    "venue": "conf where venuename pubvenue journaltitle",
    "abbr": "publicationshort conferenceshort venueshort shortvenue journalshort confshort venueabbr acronym",
    "type": "pubtype papertype",
    "year": "pubyear",
    "date": "pubdate issued",
    "award": "awards",
    "arxiv": "eprint arxivurl arxivlink urlarxiv",
    "keywords": "keyword tag",
    "citation": "info ref reference cite fullcitation journalref details",
    "synopsis": "summary excerpt description tldr",
    "preview": "image img teaser thumbnail thumb picture cover figure",
    "selected": "featured isselected",
}
_NAMES = {synonym: label for label, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
_LINK_WORDS = {
    LinkKind.WEB: "paper source doi arxiv preprint publisher journal proceedings article openreview external pub site",
    LinkKind.CODE: "software repo sourcecode gitlab",
    LinkKind.SLIDES: "slide presentation",
    LinkKind.VIDEO: "youtube talk recording",
    LinkKind.SUPPLEMENT: "supplementary supplemental suppl appendix supplementarymaterial",
    LinkKind.PROJECT: "project projectpage page web webpage homepage demo",
}
_LINK_KINDS = {word: kind for kind, words in _LINK_WORDS.items() for word in words.split()} | LINK_LABELS

# These say how a theme draws the page, and nothing about the paper.
THEME_SETTINGS = frozenset(
    "layout permalink collection math share profile authorprofile commentable comments readingtime toc weight draft "
    "showauthorlist lastmod publishdate slug aliases".split()
)
LINK_LISTS = ("links", "link", "urls", "url", "urlcustom", "buttons", "resources", "materials")
TITLES = tuple(LABELS["title"].split())
CONTAINERS = tuple(LABELS["container"].split())
AUTHORS = tuple(LABELS["authors"].split())


def site_label(key: str) -> str:
    """Return the label of a site's field: that of the sheets' column with the same meaning, if there is one."""
    label = label_of(key) or key
    return _NAMES.get(label, label)


def link_label(name: str) -> str:
    """Return the sheets' label for a link that a site calls `url_code`, `paperurl` or `Slides`, or else ""."""
    label = label_of(name)
    bare = label.removeprefix("url").removeprefix("link").removesuffix("url").removesuffix("link")
    kind = _LINK_KINDS.get(label) or _LINK_KINDS.get(bare)
    return LINKS[kind] if kind else ""
