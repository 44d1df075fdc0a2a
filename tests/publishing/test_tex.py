"""The real BibTeX, biber, pdfLaTeX and pandoc take what Pubshelf writes."""

import json
import re

import pytest

from catalog.bibliography.latex_fallbacks import LatexFallbacks
from catalog.bibliography.latex_writing import text_as_latex
from tests.publishing.aids import download, make_member, needs, pdflatex, run
from tests.publishing.awkward import KEYS

DOCUMENT = "\\documentclass{article}\n%s\n\\begin{document}\n%s\n\\end{document}\n"


def typeset(folder):
    pdflatex(folder, "paper")
    return " ".join(run(folder, "pdftotext", "paper.pdf", "-").split())


@needs("bibtex", "pdflatex", "pdftotext")
@pytest.mark.parametrize("packages", ["", r"\usepackage[T1]{fontenc}\usepackage{amsmath,amssymb,bm}"])
def test_bibtex_compiles_with_and_without_packages(awkward, client, tmp_path, packages):
    (tmp_path / "papers.bib").write_bytes(download(client, "/export.bib"))
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{papers}\n")
    (tmp_path / "paper.tex").write_text(DOCUMENT % (packages, r"\bibliography{papers}"))
    run(tmp_path, "bibtex", "paper")
    entries = (tmp_path / "paper.bbl").read_text()
    assert sorted(re.findall(r"\\bibitem\{(\w+)\}", entries)) == KEYS
    assert "{Bayesian}" in entries and r"{Thaw \& Frost Consortium}" in entries
    text = typeset(tmp_path)
    assert all(words in text for words in ("Escherichia coli", "Wei Wang", "Ivanov", "In press"))


@needs("biber", "pdflatex")
def test_biber_reads_biblatex_without_a_warning(awkward, client, tmp_path):
    (tmp_path / "papers.bib").write_bytes(download(client, "/export.bib?dialect=biblatex"))
    preamble = r"\usepackage{biblatex}\addbibresource{papers.bib}"
    (tmp_path / "paper.tex").write_text(DOCUMENT % (preamble, r"\nocite{*}\printbibliography"))
    pdflatex(tmp_path, "paper")
    assert "WARN" not in run(tmp_path, "biber", "paper")
    entries = (tmp_path / "paper.bbl").read_text()
    assert sorted(re.findall(r"\\entry\{(\w+)\}", entries)) == KEYS
    assert "family={王}" in entries and "{Frost and Thaw}" in entries


@needs("pandoc")
@pytest.mark.parametrize("dialect", ["bibtex", "biblatex"])
def test_pandoc_reads_it(awkward, client, tmp_path, dialect):
    text = download(client, f"/export.bib?dialect={dialect}").decode()
    items = {
        item["id"]: item for item in json.loads(run(tmp_path, "pandoc", "-f", dialect, "-t", "csljson", text=text))
    }
    assert sorted(items) == KEYS
    assert items["signs"]["author"][2] == {"literal": "Thaw & Frost Consortium"}
    assert items["scripts"]["author"][0]["family"] == "Wałęsa"
    assert items["scripts"]["container-title"].startswith("R&D in C#" if dialect == "biblatex" else "R&")


@needs("pdflatex", "pdftotext")
def test_the_latex_report_compiles(awkward, client, tmp_path):
    make_member("Marsland")
    source = download(client, "/export.tex?group=type")
    assert rb"\textbf{Marsland, I.}" in source
    (tmp_path / "paper.tex").write_bytes(source)
    text = typeset(tmp_path)
    assert "Student theses 5. Marsland, I. (2019). Thaw sensors [Bachelor’s thesis]" in text
    assert "https://example.org/a_b?x=1&y=%20#z" in text


@needs("pdflatex")
def test_every_character_compiles(tmp_path):
    characters = [chr(code) for code in (*range(0x21, 0x7F), *range(0xA1, 0x530), *range(0x1E00, 0x2B00))]
    text = "\n\n".join(text_as_latex(f"a{character}") for character in characters if character.isprintable())
    (tmp_path / "paper.tex").write_text(DOCUMENT % ("", "\n".join([*LatexFallbacks().newly_needed(text), text])))
    assert "Output written" in pdflatex(tmp_path, "paper")
