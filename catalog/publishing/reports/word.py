"""A report for Word, with real headings and list numbers, which take on the look of what they are pasted into."""

import io

import docx
from django.utils import timezone
from django.utils.translation import get_language
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph

from catalog.bibliography.folding import without_controls

from ..citations.spans import Span, without_formulas
from .document import Report, Table

_FONT_SWITCHES = {"i": "italic", "b": "bold", "sc": "small_caps", "sub": "subscript", "sup": "superscript"}
_INDENT = Mm(11)  # Room for a number of four digits.
_LABEL_INDENT = Mm(16)  # Room for a label such as [BC12].
_TEXT_WIDTH, _YEAR_WIDTH, _WORD_WIDTH = 160, 14, 20  # In millimetres.
_TABLE_FONT_SIZE = Pt(9)


def write(report: Report) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = report.title, "", ""
    properties.created = properties.modified = timezone.now()
    page = document.sections[0]
    page.page_width, page.page_height, page.left_margin, page.right_margin = Mm(210), Mm(297), Mm(25), Mm(25)

    for language in document.styles.element.xpath(".//w:lang"):  # Word hyphenates and checks spelling by it.
        language.set(qn("w:val"), get_language() or "en")

    style = document.styles["List Number" if report.numbering == "running" else "List"]
    layout = style.paragraph_format
    indent = _INDENT if report.numbering in ("running", "none") else _LABEL_INDENT
    layout.left_indent, layout.first_line_indent, layout.space_after = indent, -indent, Pt(6)
    # The template would leave no space between entries, and too little after a number.
    numbering = document.part.numbering_part.element
    for setting in (*style.element.xpath(".//w:contextualSpacing"), *numbering.xpath(".//w:tabs")):
        setting.getparent().remove(setting)

    for start in numbering.xpath(".//w:start"):
        start.set(qn("w:val"), str(report.first_number))

    document.add_heading(without_controls(report.title), 1)
    if report.details:
        document.add_paragraph("\n".join(map(without_controls, report.details)))
    if report.counts:
        _add_table(document, report.counts)
    for note in report.notes:
        document.add_paragraph(note).paragraph_format.space_before = Pt(6)
    for section in report.sections:
        if section.heading:
            document.add_heading(without_controls(section.heading), 2)
        for label, spans in section.entries:
            paragraph = document.add_paragraph(style=style)
            if label and not report.counts_up:  # Word's own lists can only count up.
                paragraph.add_run(f"[{label}]\t")
            for span in without_formulas(spans):
                _add(paragraph, span)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _add_table(document: Document, counts: Table) -> None:
    """Add a table of numbers, whose first and last rows are bold."""
    rows = [counts.header, *counts.rows]
    table = document.add_table(len(rows), len(counts.header), "Table Grid")
    table.autofit = False
    numbers = [_YEAR_WIDTH if name.isdecimal() else _WORD_WIDTH for name in counts.header[1:]]
    for column, width in zip(table.columns, [min(_TEXT_WIDTH - sum(numbers), 70), *numbers], strict=True):
        for part in (column, *column.cells):  # Word goes by the cells' widths, and LibreOffice by the columns'.
            part.width = Mm(width)
    for row, texts in zip(table.rows, rows, strict=True):
        for position, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            (paragraph,) = cell.paragraphs
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if position else None
            font = paragraph.add_run(without_controls(text)).font
            font.size, font.bold = _TABLE_FONT_SIZE, texts is rows[0] or texts is rows[-1]


def _add(paragraph: Paragraph, span: Span) -> None:
    run = paragraph.add_run(without_controls(span.text))
    for tag in span.tags & _FONT_SWITCHES.keys():
        setattr(run.font, _FONT_SWITCHES[tag], True)
    if "code" in span.tags:
        run.font.name = "Courier New"
    if span.url:  # python-docx reads links, but has no way to add one.
        target = paragraph.part.relate_to(span.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = OxmlElement("w:hyperlink", {qn("r:id"): target})
        run.element.addprevious(link)
        link.append(run.element)
