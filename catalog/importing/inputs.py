"""An import's inputs, kept with its job so that it can be planned again and its files downloaded."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.files.base import ContentFile

from catalog.bibliography.folding import slug_of, tidy
from catalog.bibliography.record_json import record_from_json, record_to_json
from catalog.formats.contract import Reading
from catalog.formats.reading import InputFile, read_files
from catalog.models import ImportFile, ImportJob, Source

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
        batches = []
        files = read_files(self.files, format_name=self.format, encoding=self.encoding)
        for given, file in zip(self.files, files, strict=True):
            is_whole = file.name not in (PASTED_TEXT, STANDARD_INPUT)
            notes = file.notes + notes_on_loose_text(given.data, file, is_pasted=file.name == PASTED_TEXT)
            batches.append(Batch(tidy(file.name), file.readings, notes=notes, is_whole=is_whole))
        return [*batches, *self.answers]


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
