"""A record as labelled values. A reader takes those that it understands, and the rest are kept as private fields."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from catalog.bibliography.byline_parsing import byline_of, split_byline
from catalog.bibliography.folding import tidy
from catalog.bibliography.identifiers import find_issns
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.name_additions import Note, without_affiliations
from catalog.bibliography.name_parsing import names_organisation
from catalog.bibliography.names import Byline
from catalog.bibliography.record import THESIS_TYPES, PaperType
from catalog.bibliography.richtext import decode_entities

from .draft import Draft, checked

ISSUED_BY_INSTITUTION = THESIS_TYPES | {PaperType.TECHREPORT}

_BIBTEX_ENTRY = re.compile(r"^[ \t]*@\w+[ \t]*[{(]", re.MULTILINE)
_WITH_SHORT_YEAR = re.compile(r"(\d\d?[-/.]\w+[-/.]|[^\W\d]{3}-)(\d\d)")
_ISBN = re.compile(r"(?<![\d-])(?:97[89][ -]?)?(?:\d[ -]?){9}[\dXx](?![\d-])")


class Fields:
    """One record's values by label. The `take` methods remove what they return, so that the unread ones remain."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._values: dict[str, list[str]] = {}
        for label, value in pairs:
            if value := checked(value).strip():
                self._values.setdefault(label, []).append(value)

    def __contains__(self, label: str) -> bool:
        return label in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def peek(self, label: str) -> list[str]:
        return self._values.get(label, [])

    def take(self, *labels: str) -> list[str]:
        return [value for label in labels for value in self._values.pop(label, ())]

    def take_lines(self, *labels: str) -> list[str]:
        """Remove and return the labels' values split into lines, since EndNote lists one value on each line."""
        return [line.strip() for value in self.take(*labels) for line in value.split("\n") if line.strip()]

    def take_one(self, *labels: str) -> str:
        """Remove and return the first value of the first label that has one, and drop its copies under these labels."""
        for label in labels:
            if label in self._values:
                found = self._values[label][0]
                self.drop_value(found, *labels)
                return found
        return ""

    def drop_value(self, value: str, *labels: str) -> None:
        for label in labels:
            if others := [other for other in self._values.pop(label, ()) if other != value]:
                self._values[label] = others

    def put_back(self, label: str, values: Iterable[str]) -> None:
        for value in values:
            self._values.setdefault(label, []).append(value)

    def move(self, draft: Draft, labels: Mapping[str, str]) -> None:
        """Move values into the draft's unset text fields. `labels` gives each field's labels, the preferred first."""
        for name, choices in labels.items():
            if name not in draft.values and (value := self.take_one(*choices.split())):
                draft.set(name, plain(value))

    def keep_rest(self, draft: Draft, prefix: str = "", names: Mapping[str, str] | None = None) -> None:
        """Keep the remaining values as private fields, named by `names` or else by `prefix` and their label."""
        for label, values in self._values.items():
            draft.keep(names[label] if names and label in names else prefix + label, "; ".join(dict.fromkeys(values)))


@dataclass(slots=True)
class Block:
    """The lines of one record of a format in which a tag opens each value."""

    line: int
    separator: str = "\n"  # This joins the lines of one value.
    lines: list[str] = field(default_factory=list)
    tagged: list[tuple[str, list[str]]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).rstrip()

    def add(self, tag: str, value: str) -> None:
        self.tagged.append((tag, [value.strip()]))

    def continue_value(self, text: str) -> None:
        self.tagged[-1][1].append(text.strip())

    def fields(self) -> Fields:
        return Fields((tag, self.separator.join(lines)) for tag, lines in self.tagged)


def found_before_bibtex(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Return the first match, unless it may be pasted text: after the start of a BibTeX entry, or in a quoted cell."""
    entry = _BIBTEX_ENTRY.search(text)
    if (found := pattern.search(text, 0, entry.start() if entry else len(text))) is None:
        return None
    before = text[: found.start()]
    is_in_cell = before.count('"') % 2 and re.search(r'[,;\t]"', before) and "\n" in before
    return None if is_in_cell else found


def has_bibtex(text: str) -> bool:
    return bool(_BIBTEX_ENTRY.search(text))


def plain(text: str) -> str:
    """Return the text without any HTML tags and entities that an exporter left in it."""
    return from_exporter(text).as_plain() if re.search("[<&$]", text) else text


def listed_names(lines: Iterable[str], note: Note | None = None) -> Byline:
    """Parse lines that should each hold one name, though one may hold a whole list.

    As in EndNote, a closing comma marks an organisation, and `,,` is a comma within it.
    """
    texts: list[str] = []
    for line in map(tidy, map(decode_entities, lines)):
        if (line.endswith(",") and "," not in line[:-1].replace(",,", "")) or ",," in line:
            texts.append("{" + re.sub("[{}]", "", line.replace(",,", ",").removesuffix(",")) + "}")
        elif names_organisation(without_affiliations(line)) and len(line) < 100 and "," not in line:
            texts.append(line)  # It may have an "and" in it.
        else:
            texts += split_byline(line, note=note)
    return byline_of(texts, note)


def names_to_list(byline: Byline) -> list[str]:
    """Return one text per name, in the form that `listed_names` reads."""
    names = [f"{name.family.replace(',', ',,')}," if name.is_organisation else name.inverted for name in byline]
    return [*names, "others"] if byline.and_others else names


def set_year_and_date(draft: Draft, year: str, date: str) -> None:
    """Set the date from `year` and `date`, which may be whole, only `SEP 22`, or a sheet's `15/3/20` or `Mar-20`."""
    if (short := _WITH_SHORT_YEAR.fullmatch(date)) and short[2] == year[2:]:
        date = short[1] + year
    if not year or re.search(r"\d{4}", date):
        draft.set_date(year)
        draft.set_date(date, came_as="date")
        if draft.date and re.search(r"\d{4}", date) and str(draft.date.year) not in date:
            draft.keep("date-as-written", date)
    else:
        draft.set_date(year, date)


def set_standard_numbers(draft: Draft, texts: Iterable[str]) -> None:
    """Set the ISBNs and ISSNs from a tag that holds both or, for a report or patent, its number."""
    for text in texts:
        if draft.type in (PaperType.TECHREPORT, PaperType.PATENT) and not (find_issns(text) or _ISBN.search(text)):
            draft.set("number", text)
            continue
        for part in re.split("[;,]", text):  # Scopus has `03029743 (ISSN); 978-303012345-6 (ISBN)`.
            for number in find_issns(part) + _ISBN.findall(part) or [part]:
                draft.set_standard_number(number)


def set_pubmed_id(draft: Draft, fields: Fields, accession_tag: str, *database_tags: str) -> None:
    """Take the accession number as the PubMed id if the database is PubMed, which EndNote calls NLM."""
    databases = " ".join(value for tag in database_tags for value in fields.peek(tag))
    if re.search(r"pubmed|\bnlm\b", databases, re.IGNORECASE) and "".join(fields.peek(accession_tag)).isdigit():
        draft.set("pmid", fields.take_one(accession_tag))


def mend_book_roles(fields: Fields, authors: str, editors: str, series_editors: str, *, is_edited: bool) -> None:
    """Move a book's people to the tags that other types have for authors, editors and series editors.

    EndNote and Zotero swap the last two, and EndNote gives the editors of an edited book as its authors.
    """
    if true_editors := (is_edited and fields.take(authors)) or fields.take(series_editors):
        fields.put_back(series_editors, fields.take(editors))
        fields.put_back(editors, true_editors)


def joined_pages(first: str, last: str) -> str:
    """Return the range from the first page to the last. Some exporters already put the whole range in `first`."""
    if first and last and last != first and not re.search("[-–]" + re.escape(last), first):
        return f"{first}–{last}"
    return first or last
