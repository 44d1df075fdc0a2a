import pytest

from catalog.formats.reading import InputFile, read_files


def read(author, saved_as, **options):
    data = f"@misc{{k, title = {{T}}, author = {{{author}}}}}\r\n".encode(saved_as)
    (file,) = read_files([InputFile("a.bib", data)], **options)
    return str(file.readings[0].record.authors), file.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("author", ["Văn An Nguyễn", "Jörg Käs", "Иван Ørsted", "김하늘"])
def test_unicode_is_never_misread(author, encoding):
    assert read(author, encoding) == (author, [])


def test_another_encoding_is_named_and_can_be_given():
    author, (note,) = read("Jörg Käs", "cp1252")
    assert (author, "windows-1252" in note) == ("Jörg Käs", True)
    assert read("Ondřej Kůžel", "cp1250", encoding="cp1250") == ("Ondřej Kůžel", [])
