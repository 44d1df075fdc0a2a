"""A report for Word, with real headings and list numbers, which take on the look of what they are pasted into."""

import io

import docx
from django.utils import timezone
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph

from catalog.bibliography.folding import without_controls

from ..citations.spans import Span, without_formulas
from .options import Report

_FONT_SWITCHES = {"i": "italic", "b": "bold", "sc": "small_caps", "sub": "subscript", "sup": "superscript"}
_INDENT = Mm(11)  # Room for a number of four digits.


def write(report: Report) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = report.title, "", ""
    properties.created = properties.modified = timezone.now()
    page = document.sections[0]
    page.page_width, page.page_height, page.left_margin, page.right_margin = Mm(210), Mm(297), Mm(25), Mm(25)

    style = document.styles["List Number" if report.numbered else "List"]
    layout = style.paragraph_format
    layout.left_indent, layout.first_line_indent, layout.space_after = _INDENT, -_INDENT, Pt(6)
    # The template would leave no space between entries, and too little after a number.
    numbering = document.part.numbering_part.element
    for setting in (*style.element.xpath(".//w:contextualSpacing"), *numbering.xpath(".//w:tabs")):
        setting.getparent().remove(setting)

    document.add_heading(report.title, 1)
    for section in report.sections:
        if section.heading:
            document.add_heading(section.heading, 2)
        for spans in section.entries:
            paragraph = document.add_paragraph(style=style)
            for span in without_formulas(spans):
                _add(paragraph, span)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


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
