import pytest

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.name_parsing import parse_name


def parts(name):
    return "|".join((name.given, name.particle, name.family, name.suffix)).rstrip("|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("van der Wolk, Sanne and Joris ten Brak", ["Sanne|van der|Wolk", "Joris|ten|Brak"]),
        ("Wolk, Sanne van der", ["Sanne|van der|Wolk"]),
        ("Thorn, Jr., Abel M. and Pell, Cyrus, III", ["Abel M.||Thorn|Jr.", "Cyrus||Pell|III"]),
        ("Abel M. Thorn Jr. and Cyrus Pell, Jr.", ["Abel M.||Thorn|Jr.", "Cyrus||Pell|Jr."]),
        ("Arrieta Valdemoro, Nuria Maria", ["Nuria Maria||Arrieta Valdemoro"]),
        ("Ilka Mars, Hugh Drum, Leila Vash, and Femi Ade", ["Ilka||Mars", "Hugh||Drum", "Leila||Vash", "Femi||Ade"]),
        ("Ilka Mars, Hugh Drum and Femi Ade", ["Ilka||Mars", "Hugh||Drum", "Femi||Ade"]),
        ("I. Mars, H. Drum", ["I.||Mars", "H.||Drum"]),
        ("Mars, I., Drum, H. J., & Li, X.", ["I.||Mars", "H. J.||Drum", "X.||Li"]),
        ("Mars, Ilka; Drum, Hugh;", ["Ilka||Mars", "Hugh||Drum"]),
        ("Smith JA, van Dyke B", ["J. A.||Smith", "B.|van|Dyke"]),
        ("Wei LI and J.R.Tolk", ["Wei||LI", "J.R.||Tolk"]),
        ("王伟 and 汪 伟 and Иван Петров", ["||王伟", "伟||汪", "Иван||Петров"]),
        ("Maren Halv 0002 and 0001, Tobi Oye", ["Maren||Halv", "Tobi||Oye"]),
    ],
)
def test_lists_as_people_write_them(text, expected):
    assert [parts(name) for name in parse_byline(text)] == expected


@pytest.mark.parametrize("text", ["{Office for Tides and Moorings, North}", "CMS Collaboration", "Collaboration, CMS"])
def test_an_organisation_is_one_name(text):
    (name,) = parse_byline(text)
    assert name.is_organisation
    assert name.family in (text.strip("{}"), "CMS Collaboration")


@pytest.mark.parametrize("text", ["Mars, Ilka and others", "Ilka Mars et al.", "Mars, Ilka, et al."])
def test_others_is_a_flag_and_no_person(text):
    byline = parse_byline(text)
    assert ([str(name) for name in byline], byline.and_others) == (["Ilka Mars"], True)


def test_marks_and_numbers_are_kept_apart_from_the_name():
    starred, numbered = parse_byline("Kest*, Noor and Maren Halv 0002")
    assert (str(starred), starred.equal_contribution) == ("Noor Kest", True)
    assert (str(numbered), numbered.homonym) == ("Maren Halv", "0002")


@pytest.mark.parametrize(
    ("one", "other", "same_key", "could_be"),
    [
        ("Renée Brückel", "Bruckel, Renee", True, True),
        ("Nuria Arrieta Valdemoro", "Arrieta Valdemoro, Nuria", True, True),
        ("Jae-Hyuk Kwack", "JaeHyuk Kwack", True, True),
        ("Eisen, JA", "J. A. Eisen", True, True),
        ("J. Dong", "Jack J. Dong", False, True),
        ("Jack Dong", "Jack J. Dong", False, True),
        ("Arrieta Valdemoro, N.", "Nuria Arrieta Valdemoro", False, True),
        ("Y. I. Li", "Yi Li", False, True),
        ("Wei Wang", "Wei-Ming Wang", False, False),
        ("Jack Dong", "Jill Dong", False, False),
        ("Abel Thorn Jr.", "Abel Thorn Sr.", False, False),
        ("王伟", "汪伟", False, False),
    ],
)
def test_identity(one, other, same_key, could_be):
    one, other = parse_name(one), parse_name(other)
    assert (one.key == other.key, one.could_be(other), other.could_be(one)) == (same_key, could_be, could_be)
