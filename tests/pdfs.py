"""PDFs with invented papers, drawn line by line."""

import io
from typing import NamedTuple

from PIL import Image

from catalog.formats.reading import InputFile
from catalog.importing.choices import Choices
from catalog.importing.inputs import Inputs
from catalog.importing.running import import_now

TITLE = "Stable Kites in Gusty Wind over Open Water"
ABSTRACT = [
    "We show that a bridle of three lines damps every oscillation of a kite, how-",
    "ever strong the gusts are. The proof needs no more than school geometry, and",
    "it has been tried on a beach in winter.",
]
PROSE = ["A tether holds the wing against the wind, and so it does in all of our trials."] * 12

# The codes 1 to 3 draw the ligatures and a dotless i, and 4 an acute accent, as TeX's fonts do.
_ENCODING = "<</BaseEncoding/WinAnsiEncoding/Differences[1/fi/fl/dotlessi/acute]>>"
_CODES = str.maketrans({"ﬁ": "\x01", "ﬂ": "\x02", "ı": "\x03", "´": "\x04", "(": r"\(", ")": r"\)", "\\": r"\\"})


class Text(NamedTuple):
    """A line, `top` points from the top of the page. What stands between two ^ is raised."""

    text: str
    top: float
    size: float = 10
    left: float = 72
    is_bold: bool = False
    is_turned: bool = False


def paragraph(lines, top, size=10, left=72):
    return [Text(line, top + 1.2 * size * number, size, left) for number, line in enumerate(lines)]


def first_page(title=TITLE, authors="Ilka Marsland^1,2^ and Tobit Grünewald^2^", more=(), prose=PROSE):
    return [
        *(line._replace(is_bold=True) for line in paragraph(title.split("\n"), 110, 17)),
        Text(authors, 180, 12),
        Text("^1^Leeward University, Norway", 198, 9),
        Text("Abstract", 240, 11, is_bold=True),
        *paragraph(ABSTRACT, 256),
        Text("1 Introduction", 320, 12, is_bold=True),
        *paragraph(prose, 340),
        *more,
    ]


def paper_pdf(title=TITLE, *, doi="", text="", **parts):
    """A paper of three pages. `text` stands on the last."""
    foot = [Text(f"https://doi.org/{doi}", 760, 8)] if doi else []
    return pdf(first_page(title, **{"more": foot} | parts), paragraph(PROSE, 100), [Text(text, 100)])


def pdf(*pages, is_encrypted=False, **metadata):
    fonts = "".join(
        f"/F{number}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding{_ENCODING}>>"
        for number, name in enumerate(("Helvetica", "Helvetica-Bold"))
    )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>>>",
        "<<" + "".join(f"/{name}({value.translate(_CODES)})" for name, value in metadata.items()) + ">>",
        f"<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>",
    ]
    for page in pages:
        stream = "\n".join(map(_drawn, page))
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    text, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    lock = "/Encrypt 4 0 R/ID[<00><00>]" if is_encrypted else ""
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{places}"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R{lock}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + table + trailer).encode("cp1252")


def _drawn(line):
    matrix = "0 1 -1 0" if line.is_turned else "1 0 0 1"
    drawn = f"BT {matrix} {line.left} {792 - line.top} Tm"
    for number, piece in enumerate(line.text.split("^")):
        size, rise = (0.7 * line.size, 0.4 * line.size) if number % 2 else (line.size, 0)
        # An accent is drawn first, and its letter under it.
        codes = piece.translate(_CODES).replace("\x04", "\x04) 400 (")
        drawn += f" /F{int(line.is_bold)} {size} Tf {rise} Ts [({codes})] TJ" if piece else ""
    return f"{drawn} ET"


def scan():
    Image.new("L", (200, 280), 230).save(data := io.BytesIO(), "pdf")
    return data.getvalue()


def import_pdfs(*files, **choices):
    """Import PDFs, or pairs of a name and any content, and give the report."""
    named = [file if isinstance(file, tuple) else (f"file-{number}.pdf", file) for number, file in enumerate(files)]
    inputs = Inputs([InputFile(name, data.encode() if isinstance(data, str) else data) for name, data in named])
    return import_now(inputs, choices=Choices(**choices))
