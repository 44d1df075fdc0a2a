import pytest

from catalog.models import Paper, Venue
from tests.catalogue_state import entry


def conference(booktitle, key="k"):
    return {"entry_type": "inproceedings", "journal": None, "booktitle": booktitle, "key": key}


ICPP = [
    conference("Proc. of the 40th Int. Conf. on Parallel Processing (ICPP 2011)"),
    conference("ICPP '14"),
    conference("44th International Conference on Parallel Processing"),
    conference("Parallel Things, Beijing", "DBLP:conf/icpp/Mars15"),
]


@pytest.mark.parametrize(
    ("papers", "venues"),
    [
        (ICPP, 1),
        ([{"journal": "J. Imag. Syst."}, {"journal": "Journal of Imagined Systems"}, {"journal": "J IMAG SYST"}], 1),
        ([{"journal": "Tides", "issn": "1234-5679"}, {"journal": "Tides and Moorings", "issn": "12345679"}], 1),
        ([{"journal": "Tides"}, {"journal": "Tides (accepted)"}, {"journal": "To appear in Tides"}], 1),
        ([{"journal": "CoRR"}, {"journal": "arXiv preprint arXiv:2101.00001"}], 1),
        ([{"journal": "Physical Review A"}, {"journal": "Physical Review Applied"}], 2),
        ([{"journal": "Computer Graphics"}, {"journal": "Computers & Graphics"}], 2),
        ([conference("NeurIPS 2020"), conference("NeurIPS 2019 Deep RL Workshop")], 2),
        ([conference("ICML 2021"), conference("Workshop on Graphs, ICML 2020"), conference("ICML 2021 Workshop")], 3),
        ([conference("Conference on Fog (FOG 2020)"), conference("Conference on Fog (FOG 2021): Student Workshop")], 2),
        ([{"journal": "Physical Review A"}, {"journal": "Physical Review B"}], 2),
        (
            [
                conference("Congress on Evolutionary Computation (CEC)"),
                conference("Conference on Electronic Trade (CEC)"),
            ],
            2,
        ),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_what_is_one_series(add_bibtex, papers, venues, together):
    texts = [entry(**paper | {"title": f"Paper {n}"}) for n, paper in enumerate(papers)]
    for number, text in enumerate(["".join(texts)] if together else texts):
        add_bibtex(text, f"{number}.bib")
    assert Venue.objects.count() == venues


def test_the_full_name_outranks_the_abbreviation_and_the_paper_keeps_its_own(add_bibtex):
    add_bibtex(entry(journal="J. Imag. Syst."))
    add_bibtex(entry("b", title="B", journal="Journal of Imagined Systems"), "b.bib")
    paper = Paper.objects.get(key="k")
    assert (paper.container, paper.venue.name) == ("J. Imag. Syst.", "Journal of Imagined Systems")


def test_a_workshop_has_a_parent_that_does_not_count_its_papers(add_bibtex):
    add_bibtex(entry(**conference("GPGPU@PPoPP")))
    parent = Paper.objects.get().venue.parent
    assert (parent.name, parent.paper_count, parent.has_public_paper) == ("PPoPP", 0, True)
