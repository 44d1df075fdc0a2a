"""What the tests of all formats share."""

from catalog.bibliography.richtext import RichText
from catalog.formats.reading import InputFile, read_files


def read(content, format_name=""):
    """The file's name never helps: formats are recognised by content."""
    data = content.encode() if isinstance(content, str) else content
    return read_files([InputFile("file", data)], format_name=format_name)[0]


def records(content):
    return [reading.record for reading in read(content).readings]


def shown(record, expected):
    """The record's values under the names of `expected`, in a form that is short to write down."""

    def show(name):
        value = getattr(record, name)
        if name in ("authors", "editors"):
            names = [f"{{{each}}}" if each.is_organisation else each.inverted for each in value]
            return "; ".join(names + ["others"] * value.and_others)
        if name == "links":
            return [f"{link.kind} {link.url}" for link in value]
        if name == "date":
            return value and str(value)
        return value.markup if isinstance(value, RichText) else value

    return {name: show(name) for name in expected}


def assert_reads(content, format_name, expected):
    file = read(content)
    (reading,) = file.readings
    assert reading.record, reading.messages
    assert (file.format, shown(reading.record, expected)) == (format_name, expected)
