"""The process in which PDFium runs, since a PDF can make it crash, hang or use up the memory.

It is run as `engine.py SECONDS MEMORY_BYTES`, and imports nothing of Pubshelf's, so that it starts at once. A request
is a line with a task and a size, followed by a PDF of that size. Each answer is a line of JSON.
"""

import base64
import ctypes
import faulthandler
import io
import json
import sys
from typing import Any

import pypdfium2
from pypdfium2 import raw

FRONT_PAGES = 2  # The first may be a cover sheet.
MAX_CHARACTERS_ON_A_PAGE = 12_000
MAX_TEXT_PAGES, MAX_TEXT_CHARS = 300, 300_000
PICTURE_BOUNDS = (1000, 750)


def front(document: Any) -> dict[str, Any]:
    """Return the document's metadata, and the characters of its first pages with their places."""
    pages = [document[index] for index in range(min(len(document), FRONT_PAGES))]
    return {
        "metadata": {name: _metadata(document, name) for name in ("Title", "Author", "Subject", "doi")},
        "pages": [
            {"width": page.get_width(), "height": page.get_height(), "characters": _characters(page)} for page in pages
        ],
    }


def _metadata(document: Any, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))[:2000]
    except UnicodeDecodeError:
        return ""


def _characters(page: Any) -> list[tuple[Any, ...]]:
    """Return the characters that the page draws, in its order. `process.Character` names their values."""
    text, top = page.get_textpage(), page.get_bbox()[3]
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    styles: dict[int | None, tuple[float, int, bool]] = {}  # By the text object, whose characters share them.
    characters, follows_space = [], False
    for index in range(min(text.count_chars(), MAX_CHARACTERS_ON_A_PAGE)):
        if raw.FPDFText_IsGenerated(text.raw, index):
            follows_space = True
            continue
        text_object = raw.FPDFText_GetTextObject(text.raw, index)
        if (address := _address(text_object)) not in styles:
            raw.FPDFText_GetMatrix(text.raw, index, matrix)
            size = abs(raw.FPDFText_GetFontSize(text.raw, index) * matrix.d)
            size = size if size >= 2 else 10  # The bitmap fonts of old TeX files state no true size.
            font = _address(raw.FPDFTextObj_GetFont(text_object)) or 0
            styles[address] = round(size, 1), font, abs(matrix.b) < 0.1 * abs(matrix.a)
        raw.FPDFText_GetLooseCharBox(text.raw, index, box)
        raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
        code = ord("-") if raw.FPDFText_IsHyphen(text.raw, index) else raw.FPDFText_GetUnicode(text.raw, index)
        place = (round(x.value, 1), round(box.right, 1), round(top - y.value, 1))
        characters.append((code, *place, *styles[address], follows_space))
        follows_space = False
    return characters


def _address(pointer: Any) -> int | None:
    return ctypes.cast(pointer, ctypes.c_void_p).value


def contents(document: Any) -> dict[str, Any]:
    """Return the document's text, and its first page as a JPEG."""
    text = ""
    for index in range(min(len(document), MAX_TEXT_PAGES)):
        page = document[index]
        text += page.get_textpage().get_text_range() + "\n"
        page.close()
        if len(text) >= MAX_TEXT_CHARS:
            break
    first = document[0]
    scale = min(bound / size for bound, size in zip(PICTURE_BOUNDS, first.get_size(), strict=True))
    first.render(scale=scale).to_pil().convert("RGB").save(picture := io.BytesIO(), "jpeg", quality=95)
    return {"text": text[:MAX_TEXT_CHARS], "picture": base64.b64encode(picture.getvalue()).decode()}


def _answer(task: str, data: bytes) -> dict[str, Any]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            return front(document) if task == "front" else contents(document)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"fault": "encrypted" if is_locked else "broken"}


def main(seconds: float, memory_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while request := sys.stdin.buffer.readline():
        task, size = request.decode().split()
        data = sys.stdin.buffer.read(int(size))
        faulthandler.dump_traceback_later(seconds, exit=True)  # This ends the process even in the middle of C code.
        answer = _answer(task, data)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
