import pytest

from catalog.models import Paper, Venue
from tests.catalogue_state import entry


def conference(booktitle, key="k"):
    return {"entry_type": "inproceedings", "journal": None, "booktitle": booktitle, "key": key}


def conferences(*booktitles):
    return [conference(booktitle) for booktitle in booktitles]


def journals(*names):
    return [{"journal": name} for name in names]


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
        (journals("Electrotidal Communications", "Electrotid. Commun."), 1),
        (journals("Journal of Fog B: Mists and Hazes", "J. Fog, Part B"), 1),
        (journals("Journal of Fog B: Mists and Hazes", "J. Fog A"), 2),
        (journals("Journal of Fog A: Mists", "Journal of Fog A: Hazes"), 2),
        (journals("Zeitschrift fuer Nebel und Dunst", "Z. Nebel Dunst"), 1),
        (journals("Japanese Journal of Tidal Compounds", "Jpn. J. Tidal Compd."), 1),
        (journals("Australian Journal of Fog", "Asian J. Fog"), 2),
        (journals("Tides [Electronic Resource]", "Tides", "Tides: official journal of the Tide Society"), 1),
        (journals("Rope Reports", "Ropery Replacement", "Rope Rep."), 2),
        (conferences("Euro-Fog 2021: Fog Modelling", "9th International Conference on Fog Modelling"), 2),
        (conferences("9th International Conference on Fog Modelling", "Euro-Fog 2021: Fog Modelling"), 2),
        (conferences("Fog Modelling – ICFM 2021", "9th International Conference on Fog Modelling"), 1),
        (conferences("Fog Modelling: Methods and Systems", "International Conference on Fog Modelling"), 2),
        (conferences("Symposium on Fog Modelling", "Conference on Fog Modelling"), 2),
        (conferences("ACM Conference on Fog Modelling", "IEEE Conference on Fog Modelling"), 2),
        (conferences("Joint Conference on Fog Modelling", "Conference on Fog Modelling"), 2),
        (conferences("Conference on Deep Fog Modelling", "Confrence on Deep Fog Modelling"), 1),
        (conferences("Deep Fog Modelling Workshop", "Workshop on Deep Fog Modelling"), 1),
        (
            conferences(
                "Rope Days of the Dunwick Sailing Society (DSS)", "Fog Congress, Dunwick Sailing Society (DSS)"
            ),
            2,
        ),
        (conferences("Annual Meeting of the Dunwick Sailing Society (DSS)", "DSS 2019"), 1),
        (conferences("ASME 2019 Pressure Conference", "ASME 2020 Pressure and Turbines Conference"), 2),
        (conferences("Conference on Fog (FOG 2020)", "Conference on Fog (FOG 2021), Workshop on Ropes (WoR)"), 2),
        (conferences("Conference on Fog (FOG)", "Workshop on Fog Ropes, co-located with Conference on Fog (FOG)"), 2),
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
