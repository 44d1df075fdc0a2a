"""Reading the PDFs of an import into Batches of one row each."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from catalog.bibliography.folding import tidy
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText, escape
from catalog.formats.contract import Reading
from catalog.formats.pdf.files import PdfFile
from catalog.formats.pdf.process import PdfProcess
from catalog.formats.pdf.reading import Guess, guess_paper
from catalog.importing.plan import Batch, GivenPdf
from catalog.models import Source

SOURCE_NAME = "PDFs"  # All PDFs are one source, since their names say little: many are called paper.pdf.

_MAX_REMEMBERED = 2000
# A preview is planned again after each choice and once more to apply it, and need not wait for PDFium each time.
_guesses: dict[str, Guess] = {}  # By the file's digest.


def read_pdfs(files: Sequence[PdfFile], on_done: Callable[[float], None]) -> list[Batch]:
    """Return a Batch for each file. `on_done` is told the share of them that has been read."""
    batches = []
    with PdfProcess() as process:
        for number, file in enumerate(files):
            if number % 10 == 0:
                on_done(number / len(files))
            guess = _guesses.get(file.digest) or guess_paper(process, file.read())
            if len(_guesses) >= _MAX_REMEMBERED:
                _guesses.clear()
            _guesses[file.digest] = guess
            reading, pdf = Reading(guess.record), GivenPdf(file, guess)
            batches.append(
                Batch(tidy(file.name), [reading], Source.Kind.PDF, is_whole=False, folder=SOURCE_NAME, pdf=pdf)
            )
    return batches


def record_of_name(file: PdfFile) -> Record:
    """Return a record with the file's name for its title, which is all that is known of an unreadable PDF."""
    return Record(title=RichText(escape(tidy(PurePosixPath(file.name).stem.replace("_", " ")) or "PDF")))
