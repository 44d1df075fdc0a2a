"""Who writes with whom. People stand on two facing arcs, a line of text apart, so that no two names can collide."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from django.db.models import Q, QuerySet

from catalog.bibliography.names import CJK
from catalog.browsing.list_page.listing import Listing
from catalog.browsing.urls import ListUrl
from catalog.models import Author, Authorship, Paper
from catalog.store.reading.counts import most_frequent, papers_by_author

MAX_COAUTHORS, MAX_MEMBERS = 12, 36
ROW_PIXELS = 27
MAX_LABEL_CHARS = 17

Pairs = Counter[tuple[Author, Author]]


@dataclass(frozen=True, slots=True)
class Node:
    author: Author
    name: str
    label: str
    papers: int
    url: str
    point: tuple[float, float]  # In percent.
    radius: str
    side: str

    @property
    def x(self) -> str:
        return f"{self.point[0]:.1f}%"

    @property
    def y(self) -> str:
        return f"{self.point[1]:.1f}%"


@dataclass(frozen=True, slots=True)
class Edge:
    one: Node
    other: Node
    papers: int
    url: str
    width: str

    @property
    def curve(self) -> str:
        """Return the SVG path. It bends towards the middle, so that the lines between neighbours stay apart."""
        (x1, y1), (x2, y2) = self.one.point, self.other.point
        pull = min(0.25 + math.dist((x1, y1), (x2, y2)) / 100, 0.8)
        bend_x, bend_y = (middle + (50 - middle) * pull for middle in ((x1 + x2) / 2, (y1 + y2) / 2))
        if not self.one.side:  # From the centre, the lines fan out.
            bend_x, bend_y = (x1 + x2) / 2, y2
        return f"M{x1:.1f} {y1:.1f}Q{bend_x:.1f} {bend_y:.1f} {x2:.1f} {y2:.1f}"


class Network(NamedTuple):
    height: int
    nodes: list[Node]
    edges: list[Edge]  # The strongest first.
    centre: Node | None = None
    is_of_members: bool = False


def coauthors(author: Author) -> Network | None:
    """Return the network of an author, ringed by the most frequent co-authors."""
    url = ListUrl(author.get_absolute_url())
    papers = Paper.objects.listed().filter(authorships__author=author)
    others = Authorship.objects.filter(paper__in=papers).exclude(author=author)
    counts = most_frequent(Author, Q(), MAX_COAUTHORS, others, "author")
    if not counts:
        return None
    urls = {other: url.setting("author", other.slug) for other in counts}
    nodes = _placed(list(counts), counts, urls)
    centre = Node(author, str(author), _short_name(author), author.paper_count, str(url), (50, 50), "7", "")
    edges = [Edge(centre, node, node.papers, node.url, _width(node.papers, max(counts.values()))) for node in nodes]
    return Network(_height(nodes), nodes, edges, centre)


def members_network(listing: Listing, url: ListUrl) -> Network | None:
    """Return the network of a list's members. If it has none, its most frequent authors stand in."""
    members = listing.counts.most_frequent("author", MAX_MEMBERS, Q(is_member=True))
    counts = members or listing.counts.most_frequent("author", MAX_MEMBERS // 2)
    if len(counts) < 2:
        return None
    pairs = _pairs(listing.filter.without(), list(counts))
    urls = {author: url.of_joint_papers([author.slug]) for author in counts}
    nodes = {node.author: node for node in _placed(_chained(list(counts), pairs), counts, urls)}
    strongest = max(pairs.values(), default=1)
    edges = [
        Edge(nodes[a], nodes[b], count, str(url.of_joint_papers([a.slug, b.slug])), _width(count, strongest))
        for (a, b), count in pairs.most_common()
    ]
    return Network(_height(list(nodes.values())), list(nodes.values()), edges, is_of_members=bool(members))


def _pairs(papers: QuerySet[Paper], authors: Sequence[Author]) -> Pairs:
    """Return the number of joint papers of each two authors who have any."""
    theirs = papers_by_author(papers, authors)
    in_order = sorted((author for author in authors if author.pk in theirs), key=lambda author: author.pk)
    return +Counter({(a, b): len(theirs[a.pk] & theirs[b.pk]) for a, b in combinations(in_order, 2)})


def _chained(authors: list[Author], pairs: Pairs) -> list[Author]:
    """Return the authors in an order that puts each next to their closest co-authors, so that teams show."""
    chain, rest = authors[:1], authors[1:]
    while rest:
        chain.append(max(rest, key=lambda a: sum(pairs[a, b] + pairs[b, a] for b in chain[-2:])))
        rest.remove(chain[-1])
    return chain


def _placed(authors: list[Author], counts: Mapping[Author, int], urls: Mapping[Author, ListUrl]) -> list[Node]:
    """Return a node for each author, down the right arc and up the left."""
    on_right, nodes = math.ceil(len(authors) / 2), []
    for index, author in enumerate(authors):
        is_right = index < on_right
        y = (index + 0.5) / on_right if is_right else 1 - (index - on_right + 0.5) / (len(authors) - on_right)
        reach = 0.05 + 0.16 * math.sqrt(1 - (2 * y - 1) ** 2)
        x = 0.5 + reach if is_right else 0.5 - reach
        radius = 2.5 + 4.5 * math.sqrt(counts[author] / max(*counts.values(), 4))
        place = (x * 100, y * 100), f"{radius:.1f}", "right" if is_right else "left"
        nodes.append(Node(author, str(author), _short_name(author), counts[author], str(urls[author]), *place))
    return nodes


def _height(nodes: list[Node]) -> int:
    return max(math.ceil(len(nodes) / 2), 2) * ROW_PIXELS


def _width(count: int, strongest: int) -> str:
    return f"{0.7 + 4 * count / max(strongest, 6):.1f}"


def _short_name(author: Author) -> str:
    is_whole = not author.given or CJK.match(author.family)
    name = str(author) if is_whole else f"{author.given[0]}. {author.name.full_family}"
    return name if len(name) <= MAX_LABEL_CHARS else name[: MAX_LABEL_CHARS - 1] + "…"
