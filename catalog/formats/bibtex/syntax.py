"""The blocks of a BibTeX file.

bibtexparser splits the file. A block that it refuses, or misreads in silence, is scanned again here, to repair it or
to say what is wrong with it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from msgspec import Struct, field

from catalog.bibliography.limits import MAX_NESTING, BadValueError
from catalog.runtime.cores import map_on_two_cores

# A type that is not one word, such as `journal-article` or `['Review']`, counts only if a key and a field follow.
_ODD_TYPE = r"(?:[A-Za-z][\w -]{0,40}?|\[[\w ,'\"]{0,200}\])(?=[ \t]*\{\s*[^\s,={}]{0,200}+\s*,\s*[\w-]+\s*=)"
BLOCK_START = re.compile(rf"@(?<![\w.]@)[ \t]*([A-Za-z]+|{_ODD_TYPE})\s*([{{(])")

_STRETCH_CHARS = 30_000
_NAME = r"[^\s\"#%'(),={}@\\]+"
_FIELD_NAME = re.compile(_NAME)
# People switch a field off by putting a sign before its name, as in `\volume`.
_ANY_NAME = rf"(?:[\\#@]+ ?)?{_NAME}(?:[\\#@]+(?:{_NAME})?)?"
_ASSIGNMENT = re.compile(rf"({_ANY_NAME}(?: {_NAME}){{0,3}})\s*=\s*")
_KEY = re.compile(r"\s*([^,={}\n]*+)(?:,|(?=\s*[}\n]))")
_GAP = re.compile(r"(?:[\s,]+|%[^\n]*)*+")
_JOIN = re.compile(r"\s*#\s*")
_VALUE_END = re.compile(rf"\s*(?:[,}})%@]|$|{_ANY_NAME}\s*=)")
_UNQUOTED = re.compile(r"[^,{}\n]*")
_STRAY_FIELD = re.compile(rf"[\s,]*{_NAME}\s*=\s*[{{\"\w]")
_SWALLOWED_FIELD = re.compile(rf",\s*{_NAME}\s*=\s*[{{\"\d]")
# A line that surely opens the next block, unlike `@Deprecated{since}` in an abstract.
_NEXT_BLOCK = re.compile(
    rf"^[ \t]*@(?:\w+\s*[{{(]\s*[^\s,{{}}]*\s*[,=]|(?i:comment|preamble)\s*[{{(]|{_ODD_TYPE})", re.MULTILINE
)
# A line that is meant to open an entry, since a key and a field follow, whatever is wrong with it.
ANY_OPENING = re.compile(
    r"(?:^|(?<=\}))[ \t]*+(?P<opening>(?:[@＠][^\n{(\[,=]{0,40}?[\s{(\[]|[@＠][^\n{=]{0,200}\{|[\w-]{0,40}[ \t]*[{(])"
    rf"\s*+(?P<key>[^\s,={{}}]{{0,200}}+)[ \t]*,)(?=\s*+{_ANY_NAME}\s*=)",
    re.MULTILINE,
)
_ONE_GROUP = re.compile(r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}")  # Up to three deep.
_DELIMITERS = {True: re.compile(r'\\.|[{}"]', re.DOTALL), False: re.compile(r'[{}"]')}  # By whether `\` escapes.


class Piece(Struct, frozen=True, array_like=True):
    """One of the parts that `#` joins."""

    text: str
    is_macro: bool = False


Value = str | tuple[Piece, ...]  # Most are one piece of text.


class Block(Struct, array_like=True):
    """An entry, a @string or a @preamble as it stands in the file. A preamble has one field, without a name."""

    type: str
    key: str = ""
    fields: list[tuple[str, Value]] = field(default_factory=list)
    text: str = ""
    line: int = 0
    repairs: list[str] = field(default_factory=list)
    error: str = ""


def blocks(texts: Sequence[str]) -> list[list[Block]]:
    """Return the blocks of each file."""
    stretches = [(file, *span) for file, text in enumerate(texts) for span in _stretches(text)]
    parsed = map_on_two_cores(
        lambda stretch: _sound_entries(texts[stretch[0]], *stretch[1:]), stretches, list[dict[int, Block]], batch=1
    )
    entries: list[dict[int, Block]] = [{} for _ in texts]
    for (file, _, _), found in zip(stretches, parsed, strict=True):
        entries[file] |= found
    return [list(_blocks(*pair)) for pair in zip(texts, entries, strict=True)]


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Yield spans to parse separately, each ending before a block. An entry that is cut in two is rescanned later."""
    start = 0
    while following := _NEXT_BLOCK.search(text, start + _STRETCH_CHARS):
        yield start, following.start()
        start = following.start()
    yield start, len(text)


def _blocks(text: str, entries: dict[int, Block]) -> Iterator[Block]:
    counted, line = 0, 1
    for offset, block in _blocks_by_offset(text, entries):
        line += text.count("\n", counted, offset)
        block.line, counted = line, offset
        yield block


def _blocks_by_offset(text: str, entries: dict[int, Block]) -> Iterator[tuple[int, Block]]:
    position = 0
    comments_close = True
    while start := BLOCK_START.search(text, position):
        yield from _badly_opened(text, position, start.start())
        commented_out = _is_commented_out(text, position, start.start())
        position = start.end()
        if commented_out:
            position = text.find("\n", position) + 1 or len(text)
        elif start[1].lower() == "comment":
            # Once one runs to the end of the file, searching again for each would take quadratic time.
            end = _comment_end(text, start) if comments_close else None
            comments_close, position = end is not None, end or position
        else:
            block = entries.get(start.start()) or _rescanned(text, start)
            position = start.start() + len(block.text)
            yield start.start(), block
    yield from _badly_opened(text, position, len(text))


def _is_commented_out(text: str, earliest: int, position: int) -> bool:
    return "%" in text[max(earliest, text.rfind("\n", earliest, position)) : position]


def _badly_opened(text: str, start: int, end: int) -> Iterator[tuple[int, Block]]:
    """Yield a failed block for each entry in the text between two blocks, which BibTeX would pass over in silence.

    None is repaired, since taking away the @ is also how people switch an entry off.
    """
    openings = [
        match for match in ANY_OPENING.finditer(text, start, end) if not _is_commented_out(text, start, match.start())
    ]
    for opening, following in pairwise([*openings, None]):
        assert opening
        offset, key = opening.start("opening"), opening["key"]
        error = (
            f"The entry opens with “{' '.join(opening['opening'].split())}”. Write @, its type as one word, a brace "
            f"and its key, as in “@article{{{key or 'key'},”. To switch it off, put % before each of its lines."
        )
        yield offset, Block("", key, text=text[offset : following.start() if following else end].rstrip(), error=error)


def _sound_entries(text: str, offset: int, end: int) -> dict[int, Block]:
    """Return, by offset, the entries that bibtexparser has read and about which nothing is suspect."""
    entries = {}
    for parsed in parse_string(text[offset:end], parse_stack=[]).blocks:
        raw = parsed.raw or ""
        offset = max(offset, text.find(raw, offset, end))
        entry = parsed.ignore_error_block if isinstance(parsed, model.ParsingFailedBlock) else parsed
        if isinstance(entry, model.Entry) and (block := _unless_suspect(entry, text, offset)):
            entries[offset] = block
        offset += len(raw)
    return entries


def _unless_suspect(entry: model.Entry, text: str, offset: int) -> Block | None:
    if not entry.raw or "\n" in entry.key or _STRAY_FIELD.match(text, offset + len(entry.raw)):
        return None
    block = Block(entry.entry_type.lower(), entry.key, text=entry.raw)
    for parsed in entry.fields:
        raw = parsed.value
        name = parsed.key
        if not (name.isalpha() or _FIELD_NAME.fullmatch(name)):
            return None
        if _ONE_GROUP.fullmatch(raw):
            value: Value = raw[1:-1]
        elif raw.isalnum():
            value = raw if raw[0].isdigit() else (Piece(raw, is_macro=True),)
        else:
            try:
                value, end = _scan_value(raw, 0, len(raw), escapes=True)
            except BadValueError:
                return None
            if end < len(raw):
                return None
        block.fields.append((name.lower(), value))
    return block


def _comment_end(text: str, start: re.Match[str]) -> int | None:
    """Return the position after a @comment, or None if it never closes."""
    depth = 1
    for brace in _DELIMITERS[False].finditer(text, start.end()) if start[2] == "{" else ():
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.end()
    return None if start[2] == "{" else start.end()


def _rescanned(text: str, start: re.Match[str]) -> Block:
    following = _NEXT_BLOCK.search(text, start.end(), start.end() + 4_000_000)
    limit = following.start() if following else len(text)
    if badly_opened := _line_that_opens_an_entry(text, start.end(), limit):
        limit = badly_opened
    # To BibTeX `\}` closes a group, as at the end of a Windows path; to most people and tools it does not.
    for escapes in (False, True) if text.find("\\}", start.end(), limit) >= 0 else (True,):
        block = Block(start[1].lower())
        try:
            block.text = text[start.start() : _scan(block, text, start, limit, escapes)].rstrip()
        except BadValueError as error:
            block.error, block.text = str(error), text[start.start() : limit].rstrip()
        else:
            break
    return block


def _line_that_opens_an_entry(text: str, start: int, end: int) -> int | None:
    """Return where a broken entry must end, so that it does not swallow one that is badly opened."""
    openings = (found for found in ANY_OPENING.finditer(text, start, end) if text[found.start() - 1] == "\n")
    return next((found.start() for found in openings if found["opening"][0] not in "{("), None)


def _scan(block: Block, text: str, start: re.Match[str], limit: int, escapes: bool) -> int:
    """Fill in the block, and return where it ends."""
    closer = "}" if start[2] == "{" else ")"
    position = start.end()
    if block.type == "preamble":
        value, position = _scan_value(text, _skip_gap(text, position, limit), limit, escapes=escapes)
        block.fields.append(("", value))
    elif block.type != "string" and (key := _KEY.match(text, position, limit)):
        block.key, position = key[1].strip(), key.end()
    while True:
        after_value, position = position, _skip_gap(text, position, limit)
        assignment = _ASSIGNMENT.match(text, position, limit)
        if position >= limit or (text[position] == "@" and assignment is None):
            return _end_without_closer(block, position)
        if text[position] == closer:
            if block.type in ("string", "preamble") or not _STRAY_FIELD.match(text, position + 1, limit):
                return position + 1
            block.repairs.append("A “}” too many ended the entry early. The fields after it were read too.")
            position += 1
            continue
        if assignment is None:
            found = text[position : min(limit, position + 30)].split("\n")[0]
            place = f"After the field “{block.fields[-1][0]}”" if block.fields else "After the key"
            raise BadValueError(f"{place} comes “{found}” and not a field such as year = {{2020}}. Check the braces.")
        if block.fields and "," not in text[after_value:position] and text[after_value - 1] != ",":
            block.repairs.append(f"A comma was assumed after the field “{block.fields[-1][0]}”.")
        position = _scan_field(block, text, assignment, limit, escapes)


def _scan_field(block: Block, text: str, assignment: re.Match[str], limit: int, escapes: bool) -> int:
    name, position = assignment[1].lower(), assignment.end()
    try:
        value, end = _scan_value(text, position, limit, escapes=escapes)
    except BadValueError as error:
        raise BadValueError(f"In the field “{name}”, {error}") from None
    unquoted = _UNQUOTED.match(text, position, limit)
    if unquoted and text[position : position + 1] not in '{"' and not _VALUE_END.match(text, end, limit):
        block.repairs.append(f"The value of “{name}” has no braces around it. It was read as “{unquoted[0][:80]}”.")
        value, end = unquoted[0], unquoted.end()
    block.fields.append((name, value))
    return end


def _end_without_closer(block: Block, position: int) -> int:
    if not block.fields:
        raise BadValueError("The entry breaks off before its first field.")
    name, value = block.fields[-1]
    if _SWALLOWED_FIELD.search(value if isinstance(value, str) else "".join(piece.text for piece in value)):
        raise BadValueError(f"In the field “{name}”, a “{{” is never closed.")
    block.repairs.append(f"The entry's closing “}}” is missing. It was assumed after the field “{name}”.")
    return position


def _skip_gap(text: str, position: int, limit: int) -> int:
    gap = _GAP.match(text, position, limit)
    return gap.end() if gap else position


def _scan_value(text: str, position: int, limit: int, *, escapes: bool) -> tuple[Value, int]:
    pieces = []
    while position < limit:
        if text[position] in '{"':
            end = _closing_position(text, position, limit, escapes)
            pieces.append(Piece(text[position + 1 : end]))
            position = end + 1
        elif word := _FIELD_NAME.match(text, position, limit):
            pieces.append(Piece(word[0], is_macro=not word[0][0].isdigit()))
            position = word.end()
        join = _JOIN.match(text, position, limit)
        if join is None:
            break
        position = join.end()
    return tuple(pieces), position


def _closing_position(text: str, opening: int, limit: int, escapes: bool) -> int:
    quoted = text[opening] == '"'
    depth = 0 if quoted else 1
    for mark in _DELIMITERS[escapes].finditer(text, opening + 1, limit):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth > MAX_NESTING:
            raise BadValueError(f"braces are nested more than {MAX_NESTING} deep.")
        if depth == 0 and mark[0] == ('"' if quoted else "}"):
            return mark.start()
    raise BadValueError("a quotation mark or brace is never closed." if quoted else "a “{” is never closed.")
