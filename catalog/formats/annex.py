"""The annex: extra labelled values in an exported record, for what its format cannot hold. Only Pubshelf reads them.

A writer reads its own output back, and whatever did not survive goes into the annex. So an export always returns
the same Record, and a record that the format holds in full has no annex. Exported files depend on these labels.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import asdict, replace

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.dates import parse_date
from catalog.bibliography.folding import folded_words, tidy
from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.limits import MAX_NAME_CHARS
from catalog.bibliography.links import LinkKind
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Record, Status
from catalog.bibliography.richtext import RichText

from .draft import Draft, read_record
from .json_text import parse_json_value

PREFIX = "pubshelf."

_FLAGS = ("container_is_derived", "selected", "hidden")
_ROLES = ("authors", "editors")
_NAME_TEXTS = ("family", "given", "particle", "suffix", "orcid", "dblp_pid", "homonym")
_LINE = re.compile(rf"{re.escape(PREFIX)}(\S+):(?: |$)(.*)", re.DOTALL)


def annex_after(record: Record, fill: Callable[[Draft], None]) -> dict[str, str]:
    """Return the annex that an exported record needs. `fill` reads the exported form back into a Draft."""
    return annex_of(record, read_record(fill, line=None, text="").record or Record(title=RichText()))


def annex_of(record: Record, read_back: Record) -> dict[str, str]:
    """Return the labelled values in which `record` differs from `read_back`. An empty one clears what reading adds."""
    annex = {
        name: str(value or "")
        for name in ("type", "status", "key", "crossref", "date", *TEXT_FIELDS)
        if (value := getattr(record, name)) != getattr(read_back, name)
    }
    for name in _FLAGS:
        if getattr(record, name) != getattr(read_back, name):
            annex[name] = "yes" if getattr(record, name) else "no"
    for name in ("title", "abstract"):
        if (text := getattr(record, name)) != getattr(read_back, name):
            annex[name] = (
                "<p>" + text.markup.replace("\n\n", "</p><p>") + "</p>" if "\n" in text.markup else text.markup
            )
    for role in _ROLES:
        annex |= _byline_annex(role, getattr(record, role), getattr(read_back, role))
    if record.keywords != read_back.keywords:
        annex["keywords"] = json.dumps(record.keywords, ensure_ascii=False)
    if record.links != read_back.links:
        for kind in LinkKind:
            urls = [link.url for link in record.links if link.kind == kind]
            if urls != [link.url for link in read_back.links if link.kind == kind]:
                annex[f"links.{kind}"] = " ".join(urls)
    for name in {**record.extras, **read_back.extras}:
        if record.extras.get(name) != read_back.extras.get(name):
            annex[f"extra.{name}"] = record.extras.get(name, "")
    return annex


def _byline_annex(role: str, byline: Byline, read_back: Byline) -> dict[str, str]:
    annex = {}
    if len(byline) != len(read_back):
        annex[role] = json.dumps([_name_data(name) for name in byline], ensure_ascii=False)
    else:
        for position, (name, read) in enumerate(zip(byline, read_back, strict=True), 1):
            # A dblp pid alone is not worth a line: the name and homonym number say the same.
            if name != read and replace(name, dblp_pid="") != read:
                annex[f"{role}.{position}"] = json.dumps(_name_data(name), ensure_ascii=False)
    if byline.order != read_back.order:
        annex[f"{role}.order"] = byline.order
    if byline.and_others != read_back.and_others:
        annex[f"{role}.others"] = "yes" if byline.and_others else "no"
    return annex


def _name_data(name: Name) -> dict[str, object]:
    return {part: value for part, value in asdict(name).items() if value}


def annex_lines(annex: Mapping[str, str]) -> list[str]:
    return [tidy(f"{PREFIX}{label}: {value}") for label, value in annex.items()]


def split_annex(texts: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """Split a tag's values into the annex and the other values."""
    annex, others = {}, []
    for text in texts:
        if found := _LINE.fullmatch(text):
            annex[found[1]] = found[2]
        else:
            others.append(text)
    return annex, others


def apply_annex(draft: Draft, annex: Mapping[str, str]) -> None:
    """Apply the annex, as the last step of reading. A title, name or keyword since edited in the file outranks it."""
    if not annex:
        return
    draft.settle()
    names = {role: list(getattr(draft, role)) for role in _ROLES}
    for label, value in annex.items():
        head, _, tail = label.partition(".")
        if head in _ROLES and tail not in ("order", "others"):
            _restore_names(names[head], tail, parse_json_value(value))
        elif not _apply_value(draft, head, tail, tidy(value)):
            draft.keep(PREFIX + label, value)
    for role in _ROLES:
        setattr(draft, role, replace(getattr(draft, role), names=tuple(names[role])))


def _apply_value(draft: Draft, head: str, tail: str, value: str) -> bool:
    match head:
        case "type" if value in tuple(PaperType):
            draft.type = PaperType(value)
        case "status" if value in tuple(Status):
            draft.status = Status(value)
        case "date":
            draft.date = parse_date(value)
        case "key" | "crossref":
            setattr(draft, head, value)
        case "title" | "abstract":
            exact = RichText.from_html(value)
            shown = _without_spacing(getattr(draft, head).as_plain())
            unedited = (exact, from_exporter(exact.as_plain()), from_exporter(exact.as_csl()))
            if shown in (_without_spacing(text.as_plain()) for text in unedited):
                setattr(draft, head, exact.on_one_line() if head == "title" else exact)
        case "keywords" if isinstance(keywords := parse_json_value(value), list):
            if set(folded_words(" ".join(draft.keywords))) == set(folded_words(" ".join(map(str, keywords)))):
                draft.keywords = []
                draft.add_keywords(map(str, keywords))
        case "links" if tail in tuple(LinkKind):
            draft.links = [link for link in draft.links if link.kind != tail]
            draft.add_links(value, LinkKind(tail))
        case "extra":
            draft.extras.pop(tail, None)
            draft.keep(tail, value)
        case "authors" | "editors" if tail == "others":
            setattr(draft, head, replace(getattr(draft, head), and_others=value == "yes"))
        case "authors" | "editors" if value in tuple(Order):
            setattr(draft, head, replace(getattr(draft, head), order=Order(value)))
        case _ if head in _FLAGS:
            setattr(draft, head, value == "yes")
        case _ if head in TEXT_FIELDS:
            draft.values.pop(head, None)
            draft.set(head, value)
        case _:
            return False
    return True


def _without_spacing(text: str) -> str:
    return "".join(text.split()).rstrip(".")


def _letters(names: Iterable[Name]) -> set[str]:
    """Return the set of letters in the names, which stays the same however they are split or ordered."""
    return {letter for name in names for letter in str(name).casefold() if letter.isalpha()}


def _restore_names(names: list[Name], position: str, data: object) -> None:
    if isinstance(data, list):
        exact = list(filter(None, map(_name_from, data)))
        if _letters(exact) >= _letters(names):
            names[:] = exact
    elif (name := _name_from(data)) and re.fullmatch(r"[1-9][0-9]{0,5}", position) and int(position) <= len(names):
        read = names[int(position) - 1]
        if _letters([read]) in (_letters([name]), _letters(parse_byline(name.inverted))) or name.key == read.key:
            names[int(position) - 1] = name


def _name_from(data: object) -> Name | None:
    if not isinstance(data, dict):
        return None
    texts = {part: tidy(value) for part in _NAME_TEXTS if isinstance(value := data.get(part), str)}
    if not texts.get("family") or sum(map(len, texts.values())) > MAX_NAME_CHARS:
        return None
    texts["orcid"] = parse_orcid(texts.get("orcid", ""))
    return Name(
        **texts,
        is_organisation=data.get("is_organisation") is True,
        equal_contribution=data.get("equal_contribution") is True,
    )
