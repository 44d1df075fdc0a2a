"""Names as printed on a paper, and when two of them could be one person's."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from .folding import folded_letters, folded_words, transcribed

CJK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]")
_JOINED_INITIALS = re.compile(r"\b[A-Z]{2,3}\b")  # "JA" is two initials.


class Name(Struct, frozen=True, omit_defaults=True):
    """A person's or organisation's name as printed on a paper. An organisation's whole name is its `family`."""

    family: str
    given: str = ""
    particle: str = ""
    suffix: str = ""
    is_organisation: bool = False
    equal_contribution: bool = False
    orcid: str = ""
    dblp_pid: str = ""
    homonym: str = ""  # dblp's number for a namesake, such as 0001. It is no part of the printed name.

    def __str__(self) -> str:
        if _is_cjk(self.given) and _is_cjk(self.family):
            return self.family + self.given
        if self.given and not (self.particle or self.suffix):
            return f"{self.given} {self.family}"
        return " ".join(filter(None, (self.given, self.particle, self.family, self.suffix)))

    @property
    def full_family(self) -> str:
        return f"{self.particle} {self.family}" if self.particle else self.family

    @property
    def inverted(self) -> str:
        """The name with the family name first, as RIS and EndNote want it: `van Dyke, Abel, Jr.`"""
        return ", ".join(filter(None, (self.full_family, self.given, self.suffix)))

    @property
    def key(self) -> str:
        """The folded full name. It ignores where the given name ends, since exporters disagree on that."""
        return _key(self.given, self.full_family, self.suffix)

    @property
    def family_key(self) -> str:
        """The last word of the family name, which survives every way of splitting a name."""
        return _last_word(self.family) or self.key

    @property
    def transcribed(self) -> "Name":
        """The name as it is written without umlauts, such as Joerg for Jörg. Other names are returned themselves."""
        if self.family.isascii() and self.given.isascii():
            return self
        # An initial stays one letter.
        family, given = transcribed(self.family), self.given if self.is_abbreviated else transcribed(self.given)
        return self if (family, given) == (self.family, self.given) else replace(self, family=family, given=given)

    @property
    def given_words(self) -> tuple[str, ...]:
        return _given_words(self.given)

    @property
    def initials(self) -> str:
        """The folded first letters of the given names."""
        return _initials(self.given)

    @property
    def is_abbreviated(self) -> bool:
        """Whether the name has initials, or nothing, in place of a given name."""
        return _are_initials(self.given_words) and not self.is_organisation and not _is_cjk(self.family)

    @property
    def has_identifier(self) -> bool:
        return bool(self.orcid or self.dblp_pid or self.homonym)

    @property
    def fullness(self) -> int:
        """The number of letters in the given names, by which a fuller spelling ranks higher."""
        return sum(map(len, self.given_words))

    def could_be(self, other: "Name") -> bool:
        """Tell whether both could be one person's, as `J. Dongarra`, `Jack Dongarra` and `Jack J. Dongarra` could."""
        return self._shortens_or_lengthens(other) or self.key == other.key

    def _shortens_or_lengthens(self, other: "Name") -> bool:
        if self.is_organisation or other.is_organisation or _is_cjk(self.family):
            return False
        if self.suffix and other.suffix and self.suffix[0] != other.suffix[0]:
            return False
        if self.family == other.family or folded_letters(self.family) == folded_letters(other.family):
            return _abbreviates(self.given_words, other.given_words)
        if self.family_key != other.family_key:
            return False
        leading, other_leading = folded_words(self.family)[:-1], folded_words(other.family)[:-1]
        # One of them may have had part of a compound family name taken for a given name.
        words, other_words = (*self.given_words, *leading), (*other.given_words, *other_leading)
        return {*leading, *other_leading} <= {*words} & {*other_words} and _abbreviates(words, other_words)


def _abbreviates(words: tuple[str, ...], other_words: tuple[str, ...]) -> bool:
    for word, other_word in zip(words, other_words, strict=False):
        if word != other_word and word != other_word[0] and other_word != word[0]:
            return False
    # "Wei Wang" is not short for "Wei-Ming Wang": only a name of initials may leave out a whole further word.
    shorter, longer = (words, other_words) if len(words) <= len(other_words) else (other_words, words)
    return _are_initials(shorter) or _are_initials(longer[len(shorter) :])


def _are_initials(words: tuple[str, ...]) -> bool:
    return len("".join(words)) == len(words)


def _is_cjk(text: str) -> bool:
    return not text.isascii() and bool(CJK.match(text))


@lru_cache(maxsize=65536)
def _given_words(given: str) -> tuple[str, ...]:
    parted = given if given.istitle() else _JOINED_INITIALS.sub(lambda match: " ".join(match[0]), given)
    return tuple(folded_words(parted))


@lru_cache(maxsize=65536)
def _initials(given: str) -> str:
    return "".join(word[0] for word in _given_words(given))


@lru_cache(maxsize=65536)
def _last_word(family: str) -> str:
    """Return the folded last word, or an empty string for CJK, whose family names are too few to tell people apart."""
    return "" if _is_cjk(family) else (folded_words(family.replace("'", "").replace("’", "")) or [family])[-1]


@lru_cache(maxsize=65536)
def _key(given: str, family: str, suffix: str) -> str:
    if _is_cjk(family):
        return "".join(folded_words(family + given))
    # The full stop keeps "Y. I. Li" apart from "Yi Li".
    first = [word if len(word) > 1 else f"{word}." for word in _given_words(given)]
    return "".join(first + folded_words(family + suffix)) or family


class Order(StrEnum):
    """How sure the order of a byline's names is."""

    KNOWN = "known"
    RESTORED = "restored"  # Worked out from a dblp key that fits only one order.
    UNCERTAIN = "uncertain"


class Byline(Struct, frozen=True, omit_defaults=True):
    """A paper's authors or editors, in order. `and_others` stands for a closing "et al."."""

    names: tuple[Name, ...] = ()
    and_others: bool = False
    order: Order = Order.KNOWN

    def __iter__(self) -> Iterator[Name]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __str__(self) -> str:
        return ", ".join(map(str, self.names)) + (" et al." if self.and_others else "")
