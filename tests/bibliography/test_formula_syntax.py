import pytest

from catalog.bibliography.maths import is_formula

COMPILE = r"""\mathbb{R}^n  x_\text{a b}  \sqrt[3]{x}  f''^2  \left\{a\right\}  \sum\limits_i  {\rm H}_2  ^{14}C
    a_\infty  \frac12  \bar{\nu}_\mu  B^0_s\to J/\psi  O(n\log n)  \text{\textmu m}"""
STOP_TEX = r"""a^b^c  a_1^2_3  a^b'  a^b\rm^c  \frac{a}  \sqrt  \left(x  x\right)  {\left(x}\right)  \big x  x\limits
    \text{a_b}  \mbox{\alpha}  x_\max  \LaTeX  \input{x}  \csname x"""


@pytest.mark.parametrize("tex", COMPILE.replace("\n  ", "").split("  "))
def test_a_formula(tex):
    assert is_formula(tex)


@pytest.mark.parametrize("tex", STOP_TEX.replace("\n  ", "").split("  "))
def test_what_would_stop_tex_is_no_formula(tex):
    assert not is_formula(tex)
