"""A small invented catalogue with one of everything that the public pages show, and ways to read those pages."""

import html
import re
from datetime import date

from catalog.curation.papers import link_versions, set_tag
from catalog.models import Author, ChangeSet, Paper, Project
from catalog.store.writing import writing

BIBTEX = r"""
@article{kites, author = {Marsland, Ilka and Grünewald, Tobit}, title = {Stable Kites in \emph{Gusty} Wind},
  journal = {Journal of Tethered Flight}, year = 2021, month = mar, volume = 4, number = 2, pages = {10--19},
  doi = {10.5555/Kites.21}, keywords = {wind, control}, award = {Best paper}, selected = {true},
  code = {https://example.org/kites}, abstract = {A bridle of three lines damps every oscillation.}}
@misc{kites-early, author = {Marsland, Ilka and Grünewald, Tobit}, title = {Kites That Stay Up}, year = 2020,
  eprint = {2011.00042}, archiveprefix = {arXiv}}
@inproceedings{sails, author = {Marsland, Ilka and Okoro, Benedek}, title = {Sails of Area $O(n^2)$}, year = 2021,
  booktitle = {Proceedings of the Conference on Wind Craft (CWC)}, keywords = {wind}, editor = {Vance, Odile}}
@inproceedings{ropes, author = {Okoro, Benedek}, title = {Ropes in C++ and C\#}, year = 2019, month = nov,
  booktitle = {Proceedings of the Conference on Wind Craft (CWC)}, keywords = {control}}
@article{knots, author = {Grünewald, Tobit and Marsland, Ilka and Okoro, Benedek}, title = {Knots for Kites},
  journal = {Journal of Tethered Flight}, year = 2023, month = sep, pubstate = {submitted}}
@book{atlas, editor = {Marsland, Ilka}, title = {An Atlas of Breezes}, publisher = {Leeward Press}, year = 2015}
@misc{notes, author = {Okoro, Benedek}, title = {Loose Notes}}
@article{secret, author = {Quillon, Zebedee and Marsland, Ilka}, title = {Zeppelin Plans}, year = 2022,
  journal = {Annals of Concealment}, keywords = {dirigibles}, doi = {10.5555/secret}, hidden = {true}}
"""
LISTED = {"kites", "sails", "ropes", "knots", "atlas", "notes"}


def paper(key):
    return Paper.objects.get(key=key)


def author(family):
    return Author.objects.get(family=family)


def change(obj, **values):
    with writing(ChangeSet.Kind.EDIT, "A test's edit") as writer:
        for name, value in values.items():
            setattr(obj, name, value)
        writer.save(obj)
    return obj


def fill(add_bibtex):
    add_bibtex(BIBTEX)
    link_versions([(paper("kites-early").pk, paper("kites").pk)], None)
    change(author("Marsland"), is_member=True, role="Professor", joined=date(2021, 6, 1))
    change(author("Okoro"), is_member=True, left=date(2019, 12, 31))
    set_tag([paper("sails").pk], change(Project(slug="aloft", name="Aloft", funder="Wind Trust")), True, None)


def numbered_papers(count, start=0):
    """Each with an author, a venue and a topic of its own, and one author in common."""
    return "\n".join(
        f"@article{{n{n}, author = {{Marsland, Ilka and Number{_letters(n)}, Pia}}, title = {{Gust {_letters(n)}}},"
        f"journal = {{Review of {_letters(n).title()}ology}}, year = {1950 + n % 60}, keywords = {{gusts, g{n}}},"
        f"url = {{https://example.org/{n}}}}}"
        for n in range(start, start + count)
    )


def _letters(number):
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{number:03}")


def body(response):
    return b"".join(response.streaming_content).decode() if response.streaming else response.text


def shown(response):
    """The keys of the papers that a page links to, in its order."""
    keys = dict(Paper.objects.values_list("slug", "key"))
    return [keys[slug] for slug in dict.fromkeys(re.findall(r'/papers/([^/"?#]+)/"', body(response)))]


def words(response):
    """What a visitor reads."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body(response))).split())
