"""The guesses at what a group's own tags stand for."""

import pytest

from catalog.formats.reading import InputFile
from catalog.importing.choices import Choices
from catalog.importing.inputs import Inputs
from catalog.importing.planning import plan_import
from catalog.models import Project

pytestmark = pytest.mark.django_db

PAPERS = """
@article{a, title = {TideKit at Sea}, author = {Ilka Marsland and Jörg Ude Grünewald}, year = 2020, FIELD = {VALUE}}
@article{b, title = {Kelp in Winter}, author = {Ilka Marsland and Jörg Grünewald}, year = 2021, FIELD = {VALUE}}
@article{c, title = {Gulls}, author = {Benedek Okoro and Jörg Grünewald}, year = 2022, FIELD = {single}}
"""


def sorted_value(value, field="pubs", text=None):
    bibtex = PAPERS.replace("FIELD", field).replace("VALUE", text or value)
    choices = Choices(rules={"mappings": {field: "by-value"}})
    (source,) = plan_import(Inputs([InputFile("a.bib", bibtex.encode())]).read(), choices).sources
    return next(each for each in source.sorted_values[field].values() if each.label.lower() == value.lower())


def guess(*arguments):
    value = sorted_value(*arguments)
    return str(value.member or value.meaning)


@pytest.mark.parametrize(
    ("value", "in_own_field", "as_keyword"),
    [
        ("imarsland", "Ilka Marsland", "Ilka Marsland"),
        ("Ilka Marsland", "Ilka Marsland", "Ilka Marsland"),
        ("ilka", "Ilka Marsland", "Ilka Marsland"),
        ("imrasland", "Ilka Marsland", "Ilka Marsland"),
        ("jgruenewald", "Jörg Grünewald", "Jörg Grünewald"),
        ("jugrunewald", "Jörg Ude Grünewald", "Jörg Ude Grünewald"),
        ("bokoro", "Benedek Okoro", "topic"),  # He supervised these, or they are about him.
        ("okoro", "project", "topic"),
        ("mscthesis", "category", "category"),
        ("Invited-Talk", "category", "category"),
        ("myown", "nothing", "nothing"),
        ("!TODO!", "nothing", "nothing"),
        ("tidebibs", "nothing", "nothing"),
        ("marsland-phd", "nothing", "nothing"),
        ("sea ice", "project", "topic"),
        (".NET", "project", "topic"),
        ("single", "nothing", "topic"),
    ],
)
def test_the_guess_for_a_value(value, in_own_field, as_keyword):
    text = "other" if value == "single" else value
    assert (guess(value, "pubs", text), guess(value, "keywords", text)) == (in_own_field, as_keyword)


def test_a_known_project_is_one_even_as_a_keyword():
    Project.objects.create(slug="fog", name="Fog", grant_number="GA 1234")
    assert guess("ga-1234", "keywords") == "project"


def test_a_project_is_spelt_as_its_papers_spell_it():
    assert sorted_value("tidekit").label == "TideKit"
