"""The TeX and markup of publishers and reference managers, and the text that only looks like it."""

import pytest

from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.latex_writing import as_latex, text_as_latex
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.richtext import RichText

RUO2 = "<mml:math><mml:msub><mml:mi>RuO</mml:mi><mml:mn>2</mml:mn></mml:msub></mml:math>"
BARE_2 = "<mml:math><mml:msub><mml:mrow/><mml:mn>2</mml:mn></mml:msub></mml:math>"

IN_BIBTEX = [
    # Physical Review
    (r"Erd\ifmmode \mbox{\H{o}}\else \H{o}\fi{}s at 5\ifmmode^\circ\else\textdegree\fi{}", "Erdős at 5°"),
    (r"A $2\ifmmode\times\else\texttimes\fi{}2$ lid", r"A <math>2\times 2</math> lid"),
    (r"At $5\phantom{\rule{0.2em}{0ex}}\mathrm{K}$", r"At <math>5\,\mathrm{K}</math>"),
    # Crossref
    (r"A $\less$i$\greater$Tachys$\less$/i$\greater$ for x$\less$3", "A <i>Tachys</i> for x&lt;3"),
    (r"I$\upkappa$B, $\upDelta$, Na$\mathplus$ and 5 $\upmu$m", "IκB, Δ, Na+ and 5 μm"),
    (r"Of $\upalpha_2$ and {\upbeta}", r"Of <math>\alpha_2</math> and β"),
    (r"Pumps {\&}amp$\mathsemicolon$ valves", "Pumps &amp; valves"),
    (r"CO{\&}lt$\mathsemicolon$sub{\&}gt$\mathsemicolon$2{\&}lt$\mathsemicolon$/sub{\&}gt$\mathsemicolon$",
     "CO<sub>2</sub>"),
    (r"On {\textdollar}{\textdollar}{\textbackslash}alpha {\textdollar}{\textdollar}-kites", "On α-kites"),
    (f"Spins in{RUO2}knobs", "Spins in RuO<sub>2</sub> knobs"),
    # Zotero and Better BibTeX
    (r"A \$\textbackslash theta\$ term in \$O(n{\textasciicircum}2)\$", "A θ term in <math>O(n^2)</math>"),
    (r"In \$\textbackslash{}mathbb\{{{R}}\}\^{}n\$", r"In <math>\mathbb{R}^n</math>"),
    (r"{{SiO}}\$\_2\$, {{GaO}}\_\{3\} and {{NH}}[Sub 4]", "SiO<sub>2</sub>, GaO<sub>3</sub> and NH<sub>4</sub>"),
    (r"The {$<$}math{$>$} {$<$}mi{$>$}g{$<$}/Mi{$>$} {$<$}/Math{$>$} -factor", "The g-factor"),
    (r"Of {\textless}i{\textgreater}Tachys{\textless}/i{\textgreater}", "Of <i>Tachys</i>"),
    # Mendeley
    (r"On {\$}\backslashalpha{\$} and {\$}$\backslash$beta{\$}", "On α and β"),
    # Google Scholar
    (r"$\{$KelpDB$\}$:$\{$GPU$\}$$\{$RAM$\}$", "KelpDB: GPU RAM"),
    (r"On $\{$0, 1$\}$ and \$$\backslash$mathcal $\{$O$\}$(n) \$", r"On {0, 1} and <math>\mathcal {O}(n)</math>"),
    # siunitx and mhchem
    (r"At \SI{5}{\micro\metre} and \qty[mode=text]{2.4}{\GHz}", "At 5 µm and 2.4 GHz"),
    (r"\SI{9.8}{\metre\per\second\squared}, \si{kg.m^{-3}}, \SI{5}{\percent}", "9.8 m/s², kg m⁻³, 5 %"),
    (r"\num{1.5e-3}, \ang{90}, \SIrange{1}{5}{\kelvin}", "1.5×10⁻³, 90°, 1 K to 5 K"),
    (r"At $\sqrt{s}=\SI{13}{\TeV}$", r"At <math>\sqrt{s}=\mathrm{13\,TeV}</math>"),
    (r"\ce{H2SO4} and \ce{Ca^2+}", "H<sub>2</sub>SO<sub>4</sub> and Ca<sup>2+</sup>"),
    # MathSciNet
    (r"Sobol\cprime ev, W\polhk{e}glin and \Dbar okan", "Sobol'ev, Węglin and Đokan"),
    (r"Knots in $\Bbb R\sp 3$", r"Knots in <math>\mathbb R^ 3</math>"),
    # None of this is markup.
    (r"From \$40 to \$4, or \$5M-\$10M for job\_queue", "From $40 to $4, or $5M-$10M for job_queue"),
    (r"Set \$HOME\_DIR/\$USER and file\_\{name\}", "Set $HOME_DIR/$USER and file_{name}"),
    (r"The <b> tag, $<$110$>$ and $a<b$ \& $c>d$",
     "The &lt;b&gt; tag, &lt;110&gt; and <math>a&lt;b</math> &amp; <math>c&gt;d</math>"),
]  # fmt: skip


@pytest.mark.parametrize(("tex", "markup"), IN_BIBTEX)
def test_a_title_in_bibtex(tex, markup):
    reader = LatexReader()
    title = reader.title(tex)
    assert (title.markup, reader.unknown) == (markup, [])
    assert reader.title(as_latex(title, protect_case=True)) == title


ELSEWHERE = [
    (r"On $$\alpha $$-stable kites", "On α-stable kites"),
    (r"On $$\alpha $$ α -stable $$n$$ nodes", "On α-stable <math>n</math> nodes"),
    (r"In $$\varvec{L}^2$$ and \(k\)-trees", r"In <math>\boldsymbol{L}^2</math> and <math>k</math>-trees"),
    (r"For $5, get $\beta$ and H$_2$O", "For $5, get β and H<sub>2</sub>O"),
    (r"On \documentclass[12pt]{minimal} \usepackage{amsmath} \begin{document}$$\pi$$\end{document} lids", "On π lids"),
    (r'An <inline-formula><tex-math notation="LaTeX">$\mu$ </tex-math></inline-formula>-law', "An μ -law"),
    (rf"In <jats:alternatives><jats:tex-math>$$x^2$$</jats:tex-math>{RUO2}</jats:alternatives>", "In <math>x^2</math>"),
    (f"Creaking of{RUO2}hinges, and{RUO2}-based ones",
     "Creaking of RuO<sub>2</sub> hinges, and RuO<sub>2</sub>-based ones"),
    (f"Films of Bi{BARE_2}Se{BARE_2}on glass", "Films of Bi<sub>2</sub>Se<sub>2</sub> on glass"),
    ("At 5<mml:math><mml:mi>μ</mml:mi></mml:math>m", "At 5μm"),
    ("<math><semantics><mi>x</mi><annotation>x</annotation></semantics></math>-rays", "x-rays"),
    ("<math><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts></math>", "<sup>14</sup>C"),
    ("<math><mover><mi>p</mi><mo>¯</mo></mover><mfenced><mi>a</mi><mi>b</mi></mfenced></math>", "p\u0304(a,b)"),
    ("Eggs of<i>Tachys fictus</i>in cellars", "Eggs of <i>Tachys fictus</i> in cellars"),
    ("CO&lt;sub&gt;2&lt;/sub&gt; &amp;amp; Al[sub x]", "CO<sub>2</sub> &amp; Al<sub>x</sub>"),
    # None of this changes.
    ("Re<i>trans</i>mission by <i>Eco</i>RI", "Re<i>trans</i>mission by <i>Eco</i>RI"),
    ("A$AP, Ke$ha, US$ 5 or US$ 6, and $$$ saved $$$", "A$AP, Ke$ha, US$ 5 or US$ 6, and $$$ saved $$$"),
    (r"$5 for C:\temp and $6 for D:\new", r"$5 for C:\temp and $6 for D:\new"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "markup"), ELSEWHERE)
def test_a_title_in_another_format(text, markup):
    assert from_exporter(text).markup == markup


@pytest.mark.parametrize("text", [r"Type $\alpha$", "The <i>i</i> tag", "Write &amp;", "Al[sub x] or Al_{x}"])
def test_stored_text_that_looks_like_markup_reads_back_from_an_export(text):
    assert LatexReader().title(as_latex(RichText.from_plain(text), protect_case=True)) == RichText.from_plain(text)
    assert LatexReader().plain(text_as_latex(text)) == text
