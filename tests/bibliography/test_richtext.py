import pytest

from catalog.bibliography.latex_reading import LatexReader, Macro
from catalog.bibliography.latex_writing import as_latex
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.richtext import RichText

# LaTeX as it comes in, the stored markup, and the plain text.
TITLES = [
    (r"Mart{\'\i}n, \v{S}ef and K{\r u}{\v z}el", "Martín, Šef and Kůžel", None),
    (r"{T}uning {H}{D}{F}5 in {D}elft", "<keep>Tuning</keep> HDF5 in <keep>Delft</keep>", "Tuning HDF5 in Delft"),
    (r"\emph{Vulpes} with {\em Cheap} \texttt{mmap}",
     "<i>Vulpes</i> with <i>Cheap</i> <code>mmap</code>", "Vulpes with Cheap mmap"),
    (r"$\beta$-Sheets", "β-Sheets", None),
    (r"At $\sqrt{s}=7$ TeV", r"At <math>\sqrt{s}=7</math> TeV", "At √s=7 TeV"),
    (r"H$_2$O and 5\({}^{\mbox{th}}\)", "H<sub>2</sub>O and 5<sup>th</sup>", "H2O and 5th"),
    (r"10$^{-5}$ M$_{{\ensuremath{\odot}}}$", r"10<sup>-5</sup> M<math>_{{{\odot}}}</math>", "10⁻⁵ M⊙"),
    (r"R\&D in C\#: 40\% of get\_item", "R&amp;D in C#: 40% of get_item", "R&D in C#: 40% of get_item"),
    ("Bare 50% & more_x", "Bare 50% &amp; more_x", "Bare 50% & more_x"),
    ("From $40 to $4 a node", "From $40 to $4 a node", None),
    (r"On {\textdollar}x{\^{}}2{\textbackslash}oplus y{\textdollar}", r"On <math>x^2\oplus y</math>", "On x2⊕y"),
    (r"From {\textdollar}40 to {\textdollar}4, or {\textdollar}1/{\textdollar}2", "From $40 to $4, or $1/$2", None),
    ("``Well''---a report, 1--2", "“Well”—a report, 1–2", None),
    (r"\LaTeX is \mbox{not} \TeX{}", "LaTeX is not TeX", None),
    (r"<i>E. coli</i> {\&}amp; vector<int>", "<i>E. coli</i> &amp; vector&lt;int&gt;", "E. coli & vector<int>"),
    (r"See \url{http://x.org/~a_b}", "See http://x.org/~a_b", None),
    (r"$\input{secret}$", "inputsecret", None),
]  # fmt: skip


@pytest.mark.parametrize(("tex", "markup", "plain"), TITLES)
def test_a_title_in_all_its_forms(tex, markup, plain):
    title = LatexReader().title(tex)
    assert (title.markup, title.as_plain()) == (markup, plain or markup)
    assert LatexReader().title(as_latex(title, protect_case=True)) == title


def test_an_unknown_command_keeps_its_argument_or_its_name_and_is_noted():
    reader = LatexReader()
    assert reader.plain(r"\toolname{Ferret} and \sTeX") == "Ferret and sTeX"
    assert reader.unknown == ["toolname", "sTeX"]


def test_commands_of_a_preamble_expand():
    assert LatexReader({"swap": Macro("#2#1", 2)}).plain(r"\swap{b}{a}c") == "abc"


@pytest.mark.parametrize(("macros", "tex"), [({"a": Macro(r"\a\a")}, r"\a"), ({}, "{" * 200 + "}" * 200)])
def test_endless_expansion_and_deep_nesting_are_refused(macros, tex):
    with pytest.raises(BadValueError):
        LatexReader(macros).plain(tex)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<jats:p>A <jats:italic>b</jats:italic></jats:p><jats:p>C</jats:p>", "A <i>b</i>\n\nC"),
        (
            "At <mml:msqrt><mml:msub><mml:mi>s</mml:mi>\n<mml:mi>NN</mml:mi></mml:msub></mml:msqrt>",
            "At √s<sub>NN</sub>",
        ),
        ("<mml:mfrac><mml:mn>1</mml:mn><mml:mi>n</mml:mi></mml:mfrac>", "1/n"),
        ("Pumps &amp; Valves &gt; 3, R&reg", "Pumps &amp; Valves &gt; 3, R&amp;reg"),
        ("<script>alert(1)</script> <i>open", "&lt;script&gt;alert(1)&lt;/script&gt; &lt;i&gt;open"),
        ('<b onclick="x()">bold</b>', "<b>bold</b>"),
    ],
)
def test_foreign_markup_becomes_the_small_vocabulary_or_text(text, html):
    assert RichText.from_html(text).as_html() == html


def test_math_is_mathml_without_raw_html():
    html = RichText(r"<math>\sqrt{s}\text{&lt;img src=x&gt;}</math>").as_html()
    assert "<msqrt>" in html
    assert "<img" not in html
