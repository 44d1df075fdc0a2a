"""Reading and writing the `author` and `editor` fields."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from catalog.bibliography.byline_parsing import AND, byline_from_parts, plain_byline, plain_names
from catalog.bibliography.folding import tidy
from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.latex_writing import text_as_latex
from catalog.bibliography.maths import balanced
from catalog.bibliography.name_additions import without_affiliations
from catalog.bibliography.name_parsing import names_organisation, parse_name, person, split_outside_braces
from catalog.bibliography.names import Byline, Name

# BibLaTeX's annotations carry what a name cannot: `author+an = {1=equal}`, `author+an:orcid = {2="0000-…"}`.
_NAMED_ANNOTATIONS = {"orcid": "orcid", "dblp": "dblp_pid", "homonym": "homonym"}
_ORCID_COMMAND = re.compile(r"\\orcid(?:ID|link)?\s*\{([^{}]*)\}")
_FOOTNOTE = re.compile(r"\\(?:inst|thanks|footnote)\s*\{[^{}]*\}")
# A superscript that ends a name marks a footnote, unlike the one in `M\textsuperscript{a} José`.
_SUPERSCRIPT = re.compile(r"(?<!\bM)(?:\\textsuperscript\{([^{}]*)\}|\$(?:\{\})?\^([^$]{1,40})\$)(?![A-Za-z])")
_EQUAL_CONTRIBUTION = re.compile(r"[*†‡]|\\(?:ast|star|d?dag|textdagger|textasterisk)")
# BibLaTeX's extended form: `family=Dyke, given=Abel, prefix=van, useprefix=true`. Quotes protect a comma.
_NAME_PART = re.compile(r'(?:^|,)\s*(")?([\w-]+)\s*=\s*((?(1)[^"]*|(?:\{[^{}]*\}|[^,])*))')


def read_byline(role: str, fields: dict[str, str], latex: LatexReader, note: Callable[[str], None]) -> Byline:
    """Return the Byline of the field `role`, and remove that field and its annotations from `fields`."""
    tex = fields.pop(role, "")
    if not tex:
        return Byline()
    byline = ("{" not in tex and plain_byline(tex)) or _byline(role, tex, latex, note)
    changes: list[tuple[int, str, object]] = []
    if "\\orcid" in tex and len(parts := split_outside_braces(tex, AND)) == len(byline) + byline.and_others:
        found = enumerate(map(_ORCID_COMMAND.search, parts))
        changes += [(index, "orcid", parse_orcid(command[1])) for index, command in found if command]
    if role == "author" and "orcid-numbers" in fields:
        changes += _web_of_science_orcids(latex.plain(fields["orcid-numbers"]), byline)
    if "+an" in " ".join(fields):
        changes += _annotations(role, fields)
    if not changes:
        return byline
    names = list(byline.names)
    for index, part, changed in changes:
        if 0 <= index < len(names):
            names[index] = replace(names[index], **{part: changed})
    return replace(byline, names=tuple(names))


def _byline(role: str, tex: str, latex: LatexReader, note: Callable[[str], None]) -> Byline:
    if "\\" in tex or "$" in tex:
        tex = _SUPERSCRIPT.sub(_as_mark, _FOOTNOTE.sub("", tex))
    parts = split_outside_braces(tex, AND)
    if any(part.count("(") != part.count(")") for part in parts):  # An affiliation has an "and" in it.
        parts = split_outside_braces(without_affiliations(tidy(tex), note), AND)
    if len(parts) == 1 and (inner := _list_in_braces(parts[0])):
        note(f"The second pair of braces round the whole {role} field was ignored, since it holds a list of people.")
        parts = inner
    texts = [_decoded(part, latex) for part in parts]
    return plain_names(texts) or byline_from_parts(texts, note=note)


def _as_mark(superscript: re.Match[str]) -> str:
    return "*" if _EQUAL_CONTRIBUTION.search(superscript[0]) else ""


def _list_in_braces(tex: str) -> list[str]:
    """Return the names in a braced list such as `{Tan, Nigel and Lee, Ann}`, but not `{Barnes and Noble, Inc.}`."""
    if not (tex.startswith("{") and tex.endswith("}") and " and " in tex and balanced(tex[1:-1])):
        return []
    parts = split_outside_braces(tex[1:-1], AND)
    names = [part for part in parts if part != "others"]
    is_list = all(part.count(",") == 1 for part in names) or (len(names) > 2 and all(" " in part for part in names))
    return parts if len(parts) > 1 and is_list and not names_organisation(tex) else []


def _annotations(role: str, fields: dict[str, str]) -> Iterator[tuple[int, str, object]]:
    if re.fullmatch(r"(?:\s*\d{1,6}=equal;?)+", fields.get(f"{role}+an", "")):
        yield from ((int(n) - 1, "equal_contribution", True) for n in re.findall(r"\d+", fields.pop(f"{role}+an")))
    for annotation, part in _NAMED_ANNOTATIONS.items():
        for number, value in re.findall(r'(\d{1,6})="([\w/-]{1,60})"', fields.pop(f"{role}+an:{annotation}", "")):
            yield int(number) - 1, part, parse_orcid(value) if part == "orcid" else value


def _decoded(part: str, latex: LatexReader) -> str:
    text = latex.grouped(_ORCID_COMMAND.sub("", part) if "\\" in part else part)
    named = {name.lower(): value for _, name, value in _NAME_PART.findall(text)} if "=" in text else {}
    if "family" not in named:
        return text
    family = f"{{{named.get('prefix', '')} {named['family']}}}"
    given = named.get("given") or named.get("given-i", "")
    return ", ".join(filter(None, (family, named.get("suffix"), f"{{{given}}}")))


def _web_of_science_orcids(text: str, byline: Byline) -> Iterator[tuple[int, str, object]]:
    """Yield (index, "orcid", value) for each author found in `Marsland, Ilka/0000-… Drummelow, H./0000-…`."""
    by_family: dict[str, list[int]] = {}
    for index, name in enumerate(byline):
        by_family.setdefault(name.family_key, []).append(index)
    for spelling, orcid in re.findall(r"([^/]{1,200})/([\dX-]{19})", text):
        if listed := parse_name(spelling.strip(" ;")):
            fits = [index for index in by_family.get(listed.family_key, ()) if byline.names[index].could_be(listed)]
            if len(fits) == 1:
                yield fits[0], "orcid", parse_orcid(orcid)


def write_byline(byline: Byline, *, unicode: bool) -> str:
    names = [_written(name, unicode) for name in byline]
    return " and ".join([*names, "others"] if byline.and_others else names)


@lru_cache(maxsize=65536)
def _written(name: Name, unicode: bool) -> str:
    """Return the name for BibTeX, family name first, with braces only where it would otherwise be misread."""
    parts = [text_as_latex(part, unicode=unicode) for part in (name.full_family, name.suffix, name.given)]
    if name.is_organisation:
        return f"{{{parts[0]}}}"
    text = ", ".join(filter(None, (name.full_family, name.suffix, name.given)))
    reads_back = (name.given and plain_byline(text)) or (
        (name.given or not name.suffix)
        and not AND.search(text)
        and byline_from_parts([text, "Ann Lee"]).names[:-1] == (person(name.full_family, name.given, name.suffix),)
    )
    if reads_back:
        return ", ".join(filter(None, parts))
    return ", ".join(f"{{{part}}}" for index, part in enumerate(parts) if part or index == 2)


def byline_annotations(role: str, byline: Byline) -> Iterator[tuple[str, str]]:
    """Yield the BibLaTeX annotation fields for a byline's equal contributions and identifiers, empty ones too."""
    yield f"{role}+an", "; ".join(f"{n}=equal" for n, name in enumerate(byline, 1) if name.equal_contribution)
    for annotation, part in _NAMED_ANNOTATIONS.items():
        values = [f'{n}="{value}"' for n, name in enumerate(byline, 1) if (value := getattr(name, part))]
        yield f"{role}+an:{annotation}", "; ".join(values)
