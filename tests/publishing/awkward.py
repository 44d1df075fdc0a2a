"""Records that are hard to typeset or to cite."""

AWKWARD = r"""
@article{signs,
  author = {Kim, Ji-hoon and van der Berg, Maria de la Luz and {Thaw \& Frost Consortium} and King, Jr., J. A.},
  title = {Is \emph{Escherichia coli} in $\mathbb{R}^n$ {Bayesian} at 100\% H\textsubscript{2}O?},
  journal = {J. Odd Res.}, year = 2021, month = mar, volume = 3, number = 2, pages = {101--119}, doi = {10.1000/a_b}
}
@inproceedings{scripts,
  author = {Wałęsa, Þórður and 王, 伟 and Иванов, Пётр and Nguyễn, Đức and others},
  editor = {Marsland, Ilka and Drummelow, Hal},
  title = {„Ψυχή“ ≲ 5 µm ♯ ə «quoted» 🙂 with $a \lesssim \binom{n}{2}$, $\text{GeV}$ and $\bm{x}$},
  booktitle = {R&D in C# and a_b: 50% ~ ^ < > |}, year = 2020, pages = {1--9}, publisher = {Frost and Thaw}
}
@mastersthesis{thesis,
  author = {Marsland, Ilka}, title = {Thaw sensors}, school = {University of Oslo}, type = {Bachelor's thesis},
  year = 2019
}
@misc{bare, title = {[Untitled] $a^b^c$, $\left( x$ and $\frac{1}$}, url = {https://example.org/a_b?x=1&y=%20#z}}
@article{soon, author = {Marsland, Ilka}, title = {Soon}, journal = {Seasonal Notes}, year = 2024,
  pubstate = {forthcoming}}
@proceedings{volume, editor = {Marsland, Ilka}, title = {Thaw 2020}, publisher = {Springer}, year = 2020}
@software{code, author = {Drummelow, Hal}, title = {thawlib}, version = {1.2}, year = 2021}
"""
KEYS = ["bare", "code", "scripts", "signs", "soon", "thesis", "volume"]
