"""An import's inputs, kept with its job so that it can be planned again and its files downloaded."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from catalog.bibliography.folding import tidy
from catalog.bibliography.record_json import record_from_json, record_to_json
from catalog.formats.contract import Reading, UnreadableFileError, failure
from catalog.formats.pdf.files import PdfFile, has_pdf_header, has_pdf_name
from catalog.formats.reading import InputFile, read_files, refuse_oversize
from catalog.models import ImportFile, ImportJob, Paper, Source
from catalog.store.import_files import save_import_file
from catalog.store.pdfs import store_pdf

from .group.pictures import PICTURE_FIELD, is_picture
from .group.schema import is_group_file, read_group_file
from .pasting import notes_on_loose_text
from .pdfs.reading import read_pdfs
from .plan import Batch

PASTED_TEXT = "Pasted text"
STANDARD_INPUT = "Standard input"

GivenFile = InputFile | PdfFile


@dataclass(frozen=True, slots=True)
class Inputs:
    """The files that an import is to read, and the records that it already has from services."""

    files: Sequence[GivenFile] = ()
    answers: Sequence[Batch] = ()
    format: str = ""
    encoding: str = ""

    def read(self, on_done: Callable[[float], None] = lambda share: None) -> list[Batch]:
        """Return the batches, those of files in the files' order. `on_done` is told how far the PDFs have got."""
        given_files = [_recognised(file) for file in self.files]
        pdfs = [file for file in given_files if isinstance(file, PdfFile)]
        companions, bibliographies = _take_companions([file for file in given_files if isinstance(file, InputFile)])
        batches = {}
        files = read_files(bibliographies, format_name=self.format, encoding=self.encoding)
        for given, file in zip(bibliographies, files, strict=True):
            is_whole = file.name not in (PASTED_TEXT, STANDARD_INPUT)
            notes = file.notes + notes_on_loose_text(given.data, file, is_pasted=file.name == PASTED_TEXT)
            batches[id(given)] = Batch(
                tidy(file.name), file.readings, notes=notes, is_whole=is_whole, folder=file.folder
            )
        batches.update(zip(map(id, pdfs), read_pdfs(pdfs, on_done), strict=True))
        return [*(batches[id(file)] for file in given_files if id(file) in batches), *companions, *self.answers]


def _recognised(file: GivenFile) -> GivenFile:
    """Return a PDF as a PdfFile, whatever its name, and any other file as it is."""
    if isinstance(file, PdfFile):
        return file
    is_pdf = has_pdf_header(file.data) if has_pdf_name(file.name) else file.data.startswith(b"%PDF-")
    return PdfFile.of(file.name, file.data) if is_pdf else file


def refuse_oversize_files(files: Iterable[GivenFile], bytes_before: int = 0) -> None:
    """Raise ImportTooLargeError if the files other than PDFs are too large for one import."""
    refuse_oversize(bytes_before + sum(len(file.data) for file in files if isinstance(file, InputFile)))


def _take_companions(files: Sequence[InputFile]) -> tuple[list[Batch], list[InputFile]]:
    """Return the batches of the group file and of the pictures, and the other files."""
    pictures = [file for file in files if is_picture(file.name)]
    if len(pictures) == len(files) and not Paper.objects.filter(extras__has_key=PICTURE_FIELD).exists():
        return [], pictures  # Nothing can name them, so they are refused as any other file would be.
    batches, others = [Batch("Pictures", [], pictures=pictures)] if pictures else [], []
    for file in (file for file in files if not is_picture(file.name)):
        if not is_group_file(file):
            others.append(file)
            continue
        try:
            if any(batch.group_file for batch in batches):
                raise UnreadableFileError("An import takes one group file, and this is a second.")
            group_file, unknown = read_group_file(file.data)
        except UnreadableFileError as error:
            batches.append(Batch(tidy(file.name), [failure(str(error))]))
        else:
            notes = [f"These keys are not known, and were not used: {', '.join(unknown)}."] if unknown else []
            batches.append(Batch(tidy(file.name), [], notes=notes, group_file=group_file))
    return batches, others


def store_inputs(job: ImportJob, files: Iterable[GivenFile] = (), answers: Iterable[Batch] = ()) -> None:
    """Save the files, and the services' answers as JSON, as ImportFiles of the job."""
    for file in map(_recognised, files):
        stored = ImportFile(job=job, name=tidy(file.name)[-500:])
        if isinstance(file, PdfFile):
            stored.source_kind, stored.is_from_site, stored.file = Source.Kind.PDF, file.is_from_site, store_pdf(file)
            stored.save()
        else:
            save_import_file(stored, file.data)
    for batch in answers:
        stored = ImportFile(job=job, name=batch.name[-500:], source_kind=batch.source_kind, holds_readings=True)
        save_import_file(stored, _answer_to_json(batch).encode())


def stored_inputs(job: ImportJob) -> Inputs:
    files: list[GivenFile] = []
    answers = []
    for stored in job.files.order_by("id"):
        if stored.holds_readings:
            answers.append(_answer_from_json(stored, json.loads(_data_of(stored))))
        elif stored.source_kind == Source.Kind.PDF:
            digest = PurePosixPath(stored.file.name or "").stem
            files.append(PdfFile(stored.name, stored.file.size, digest, partial(_data_of, stored), stored.is_from_site))
        else:
            files.append(InputFile(stored.name, _data_of(stored)))
    return Inputs(files, answers, job.format, job.encoding)


def _data_of(stored: ImportFile) -> bytes:
    with stored.file.open("rb") as file:
        data: bytes = file.read()
    return data


def _answer_to_json(batch: Batch) -> str:
    readings = [_reading_data(reading) for reading in batch.readings]
    return json.dumps({"v": 1, "readings": readings, "notes": batch.notes, "is_whole": batch.is_whole})


def _answer_from_json(stored: ImportFile, data: dict[str, Any]) -> Batch:
    readings = [_reading(*row) for row in data["readings"]]
    return Batch(stored.name, readings, Source.Kind(stored.source_kind), data["notes"], bool(data["is_whole"]))


def readings_to_json(readings: Iterable[Reading]) -> str:
    return json.dumps({"v": 1, "readings": [_reading_data(reading) for reading in readings]})


def readings_from_json(text: str) -> list[Reading]:
    return [_reading(*row) for row in json.loads(text)["readings"]] if text else []


def _reading_data(reading: Reading) -> list[Any]:
    record = reading.record and record_to_json(reading.record)
    about = [reading.owner_position, reading.paper, reading.preprint] if reading.paper or reading.preprint else []
    return [record, reading.line, reading.key, reading.text, reading.messages, reading.is_container, *about]


def _reading(record: str | None, *rest: Any) -> Reading:
    return Reading(record_from_json(record) if record else None, *rest)
