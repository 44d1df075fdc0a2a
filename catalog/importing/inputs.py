"""An import's inputs, kept with its job so that it can be planned again and its files downloaded."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.files.base import ContentFile

from catalog.bibliography.folding import slug_of, tidy
from catalog.bibliography.record_json import record_from_json, record_to_json
from catalog.formats.contract import Reading, UnreadableFileError, failure
from catalog.formats.reading import InputFile, read_files
from catalog.models import ImportFile, ImportJob, Paper, Source

from .group.pictures import PICTURE_FIELD, is_picture
from .group.schema import is_group_file, read_group_file
from .pasting import notes_on_loose_text
from .plan import Batch

PASTED_TEXT = "Pasted text"
STANDARD_INPUT = "Standard input"


@dataclass(frozen=True, slots=True)
class Inputs:
    """The files that an import is to read, and the records that it already has from services."""

    files: Sequence[InputFile] = ()
    answers: Sequence[Batch] = ()
    format: str = ""
    encoding: str = ""

    def read(self) -> list[Batch]:
        companions, bibliographies = _take_companions(self.files)
        batches = []
        files = read_files(bibliographies, format_name=self.format, encoding=self.encoding)
        for given, file in zip(bibliographies, files, strict=True):
            is_whole = file.name not in (PASTED_TEXT, STANDARD_INPUT)
            notes = file.notes + notes_on_loose_text(given.data, file, is_pasted=file.name == PASTED_TEXT)
            batches.append(Batch(tidy(file.name), file.readings, notes=notes, is_whole=is_whole, folder=file.folder))
        return [*batches, *companions, *self.answers]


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


def store_inputs(job: ImportJob, files: Iterable[InputFile] = (), answers: Iterable[Batch] = ()) -> None:
    """Save the files, and the services' answers as JSON, as ImportFiles of the job."""
    for file in files:
        _store(ImportFile(job=job, name=tidy(file.name)[-500:]), file.data)
    for batch in answers:
        stored = ImportFile(job=job, name=batch.name[-500:], source_kind=batch.source_kind, holds_readings=True)
        _store(stored, _answer_to_json(batch).encode())


def _store(stored: ImportFile, data: bytes) -> None:
    stored.file.save(f"{stored.job_id}/{slug_of(stored.name) or 'file'}", ContentFile(data))


def stored_inputs(job: ImportJob) -> Inputs:
    files, answers = [], []
    for stored in job.files.order_by("id"):
        with stored.file.open("rb") as file:
            if stored.holds_readings:
                answers.append(_answer_from_json(stored, json.load(file)))
            else:
                files.append(InputFile(stored.name, file.read()))
    return Inputs(files, answers, job.format, job.encoding)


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
    return [record, reading.line, reading.key, reading.text, reading.messages, reading.is_container]


def _reading(record: str | None, *rest: Any) -> Reading:
    return Reading(record_from_json(record) if record else None, *rest)
