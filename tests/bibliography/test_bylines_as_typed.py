import pytest

from catalog.bibliography.byline_parsing import parse_byline

BYLINES = [
    # Degrees and titles
    ("Abel Thorn, PhD and Leila Vash MD", "Thorn, Abel; Vash, Leila"),
    ("Abel Thorn, MD, PhD, Leila Vash, M.Sc., and Hugh Drum, RN", "Thorn, Abel; Vash, Leila; Drum, Hugh"),
    ("Abel Thorn, MD, MPH, Leila Vash, MA", "Thorn, Abel; Vash, Leila"),
    ("Thorn, Abel M., Ph.D. and Vash, Leila, MD", "Thorn, Abel M.; Vash, Leila"),
    ("Abel Thorn, Jr., PhD; Leila R. Vash, M.D.", "Thorn, Abel, Jr.; Vash, Leila R."),
    ("Prof. Dr.-Ing. Ilka Mars and Dr Hugh Drum and Vash, Dr. Leila", "Mars, Ilka; Drum, Hugh; Vash, Leila"),
    # Capitals that are initials, or a family name
    ("Arrieta Valdemoro MD, Drum HK", "Arrieta Valdemoro, M. D.; Drum, H. K."),
    ("Arrieta Valdemoro, MD and Drum, Hugh", "Arrieta Valdemoro, MD; Drum, Hugh"),
    ("Mars, M.D., Drum, M.A., Vash, J.D.", "Mars, M.D.; Drum, M.A.; Vash, J.D."),
    ("Kai Lun NG and Hugh Drum", "NG, Kai Lun; Drum, Hugh"),
    ("Jun MA, Wei LI, Hugh Drum, Leila Vash", "MA, Jun; LI, Wei; Drum, Hugh; Vash, Leila"),
    ("Mars NG, Vash LI, Drum HK", "Mars, N. G.; Vash, L. I.; Drum, H. K."),
    # Life dates and roles
    ("Drum, Hugh, 1860-1943", "Drum, Hugh"),
    ("Drum, Hugh K., 1950-, author.; Mars, Ilka (1901–1980); Vash, Leila, b. 1950",
     "Drum, Hugh K.; Mars, Ilka; Vash, Leila"),
    ("Ilka Mars and Hugh Drum (eds.)", "Mars, Ilka; Drum, Hugh"),
    # Affiliations and marks
    ("Ilka Mars (Tides and Moorings, Dunwick), Hugh Drum [UNM]", "Mars, Ilka; Drum, Hugh"),
    ("Mars, Ilka (UNM); Hugh Drum <hugh@example.org>", "Mars, Ilka; Drum, Hugh"),
    ("Xin (Luna) Dorn and Vash, Li (Lily)", "Dorn, Xin (Luna); Vash, Li (Lily)"),
    ("Mars§, Ilka and Drum¶‖, Hugh and Vash^, Leila and Ade&, Femi", "Mars, Ilka; Drum, Hugh; Vash, Leila; Ade, Femi"),
    ("Ilka Mars¹,², Hugh Drum1,3*, Leila Vash<sup>a</sup>", "Mars, Ilka; Drum, Hugh; Vash, Leila"),
    ("{C# User Group (North)} and Tide Society (TS)", "C# User Group (North); Tide Society (TS)"),
    # Full stops
    ("I. Mars, H. Drum, and X. Li.", "Mars, I.; Drum, H.; Li, X."),
    ("Dav, V. Yu. and Mars, Chr. and Vash, Leila.", "Dav, V. Yu.; Mars, Chr.; Vash, Leila"),
    # Only the first name is inverted.
    ("Mars, I. R., H. K. Drum, L. Vash, and F. Ade", "Mars, I. R.; Drum, H. K.; Vash, L.; Ade, F."),
    ("Mars, Ilka, Hugh Drum, and Femi Ade.", "Mars, Ilka; Drum, Hugh; Ade, Femi"),
    ("van Dyke, Ilka Rose, Hugh Drum, Leila Vash et al.", "van Dyke, Ilka Rose; Drum, Hugh; Vash, Leila"),
    ("Mars, Ilka Rose, Drum, Hugh", "Mars, Ilka Rose; Drum, Hugh"),
    # Iberian and Brazilian family names
    ("João Albuquim Filho; Ana da Brandel Júnior; Pedro Neto",
     "Albuquim Filho, João; da Brandel Júnior, Ana; Neto, Pedro"),
    ("José Ortuga y Gasel; Anna Font i Mor; J. Costa e Selva",
     "Ortuga y Gasel, José; Font i Mor, Anna; Costa e Selva, J."),
    ("Gasel, José Ortuga y; Ortuga y Gasel, José", "Ortuga y Gasel, José; Ortuga y Gasel, José"),
    # The marks and words of other languages
    ("王伟；李娜", "王伟; 李娜"),
    ("王伟、李娜", "王伟; 李娜"),
    ("Ilka Mars, Hugh Drum und Leila Vash", "Mars, Ilka; Drum, Hugh; Vash, Leila"),
    ("Mars, I. y Drum, H.", "Mars, I.; Drum, H."),
    ("Ilka Mars et Hugh Drum et al.", "Mars, Ilka; Drum, Hugh"),
    ("Ilka Mars · Hugh Drum / Leila Vash | Femi Ade", "Mars, Ilka; Drum, Hugh; Vash, Leila; Ade, Femi"),
    ("Иван Петров и Анна Ильина", "Петров, Иван; Ильина, Анна"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), BYLINES)
def test_a_typed_byline(text, expected):
    assert "; ".join(name.inverted for name in parse_byline(text, typed=True)) == expected


def test_what_is_left_out_of_a_name_is_reported():
    notes = []
    parse_byline("Mars, Ilka (UNM, Dunwick) and Drum, Hugh, 1860-1943", note=notes.append)
    assert notes == [f"“{text}” was not taken as part of a name." for text in ("(UNM, Dunwick)", "1860-1943")]
