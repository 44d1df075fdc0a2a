"""How one person's name varies from paper to paper, beyond what `Name.could_be` allows, and which names are common."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from nicknames import NickNamer
from rapidfuzz.distance import OSA

from .folding import fold_latin, folded_letters, folded_words, without_transcription
from .names import CJK, Name

# So many researchers have each of these Chinese, Korean, Vietnamese or Indian names that an initial says little.
_COMMON_FAMILIES = set(
    """bai cai cao chan chang chen cheng cheung cho choi chou chu chung cui dai deng ding dong du fan fang feng fu gao
    gu guo gupta han hao he ho hong hou hsieh hsu hu huang hwang jang jeon jeong jia jiang jin jung kang kim ko kumar
    kuo kwon lai lam lau le lee lei leung li liang liao lim lin liu lu luo ma mao meng moon ng nguyen oh pan park patel
    peng pham qian qin qiu ren seo shao sharma shen shi shin singh son song su sun tan tang tian tran tsai wan wang wei
    wen wong wu xia xiao xie xiong xu xue yan yang yao ye yi yin yoo yoon yu yuan zeng zhang zhao zheng zhong zhou zhu
    zou""".split()
)


def has_common_family(name: Name) -> bool:
    return name.family_key in _COMMON_FAMILIES


def omits_middle_name(one: Name, other: Name) -> bool:
    """Tell whether two names differ in a whole middle name, as "Nora Kestrelby" and "Nora Anne Kestrelby" do."""
    shorter, longer = sorted((one.given, other.given), key=len)
    return bool(shorter) and one.family == other.family and longer.startswith(f"{shorter} ")


# One of a name's `index_words`, and what else two names must have in common to be compared.
Key = tuple[str, Hashable]


def index_words(name: Name) -> set[str]:
    """Return the words under which to look for a name's variants."""
    words = folded_words(without_transcription(fold_latin(f"{name.given} {name.full_family}")))
    return {_family(name), *(word for word in words if len(word) > 1)}


class Variation(NamedTuple):
    """One way in which two names can be one person's."""

    reason: str
    keys: Callable[[Name], Iterable[Key]]  # Two names that vary in this way have one of these in common.
    fits: Callable[[Name, Name], bool]
    needs_coauthor: Callable[[Name, Name], bool]  # Whether these two names alone are too little to go on.


def _first_given(name: Name) -> str:
    return without_transcription(name.given_words[0]) if name.given_words else ""


def _is_spelt_out(name: Name) -> bool:
    """Tell whether a name has a given name in full, and in a script in which one letter is a small difference."""
    return name.fullness > len(name.given_words) and not CJK.search(name.given + name.family)


def _family(name: Name) -> str:
    return without_transcription(name.family_key)


def _spelled_words(name: Name) -> frozenset[str]:
    return frozenset(word for word in folded_words(f"{name.given} {name.full_family}") if len(word) > 1)


def _fit(one: Name, other: Name) -> bool:
    same_letters = without_transcription(one.key) == without_transcription(other.key)
    return same_letters or one.transcribed.could_be(other.transcribed) or one.could_be(other)


def _fit_keys(name: Name) -> list[Key]:
    # The narrower keys still work where too many people share the initial.
    family, given = _family(name), _first_given(name)
    return [(family, given[:1]), (family, given), (family, without_transcription(name.key))]


def _have_same_words(one: Name, other: Name) -> bool:
    return _spelled_words(one) == _spelled_words(other) and not (one.is_abbreviated or other.is_abbreviated)


def _word_keys(name: Name) -> list[Key]:
    words = _spelled_words(name)
    return [(without_transcription(max(words, key=lambda word: (len(word), word))), words)] if words else []


def _is_swapped(one: Name, other: Name) -> bool:
    return _have_same_words(one, other) and one.family_key != other.family_key


def _is_doubled(one: Name, other: Name) -> bool:
    all_words = ([word for word in folded_words(str(name)) if len(word) > 1] for name in (one, other))
    return _have_same_words(one, other) and any(len(set(words)) < len(words) for words in all_words)


def _is_part(one: Name, other: Name) -> bool:
    """Tell whether one name lacks a middle name or half a family name, or goes by the middle name."""
    shorter, longer = sorted((_spelled_words(one), _spelled_words(other)), key=len)
    same_start = one.family_key == other.family_key or _first_given(one) == _first_given(other)
    return len(shorter) > 1 and shorter <= longer and same_start and not _initials_clash(one, other)


def _initials_clash(one: Name, other: Name) -> bool:
    pairs = zip(one.initials, other.initials, strict=False)
    return _first_given(one) == _first_given(other) and any(own != others for own, others in pairs)


def _part_keys(name: Name) -> list[Key]:
    given_words = [word for word in name.given_words[:3] if len(word) > 1]
    return [(without_transcription(family), given) for family in folded_words(name.family)[:3] for given in given_words]


@cache
def _nicknamer() -> NickNamer:
    return NickNamer()


@lru_cache(maxsize=16384)
def _formal_names(given: str) -> frozenset[str]:
    return frozenset({given, *_nicknamer().canonicals_of(given)})


def _is_nickname(one: Name, other: Name) -> bool:
    if not (_is_spelt_out(one) and _is_spelt_out(other)) or one.family_key != other.family_key:
        return False
    short, full = sorted((one.given_words[0], other.given_words[0]), key=len)
    is_listed = short in _formal_names(full) or full in _formal_names(short)
    # The list is of English names. Others are often cut short, as Valery is to Val.
    is_cut = len(short) > 2 and len(full) > len(short) + 1 and full.startswith(short) and not has_common_family(one)
    other_middle_initial = len({one.initials[1:2], other.initials[1:2]} - {""}) > 1
    return short != full and (is_listed or is_cut) and not other_middle_initial


def _nickname_keys(name: Name) -> list[Key]:
    given = name.given_words[0] if _is_spelt_out(name) else ""
    return [(_family(name), form) for form in (*_formal_names(given), given[:3])] if given else []


def _slip(one: Name, other: Name) -> tuple[str, str] | None:
    """Return the two spellings, the shorter first, if either the first given or the family names differ by a letter."""
    if not (_is_spelt_out(one) and _is_spelt_out(other)) or _initials_clash(one, other):
        return None
    parts = ((_first_given(one), _first_given(other)), (folded_letters(one.family), folded_letters(other.family)))
    differing = [sorted(pair, key=len) for pair in parts if len(set(pair)) > 1]
    if len(differing) != 1:
        return None
    ((shorter, longer),) = differing
    return (shorter, longer) if OSA.distance(shorter, longer) == 1 else None


def _is_slip(one: Name, other: Name) -> bool:
    if (slip := _slip(one, other)) is None:
        return False
    shorter, longer = slip
    if one.family_key == other.family_key:
        # Yan and Yang, or Jian and Jiang, are two names.
        return len(shorter) >= (6 if has_common_family(one) else 4)
    # A letter that marks an affiliation is often glued to the family name, as in "Liua".
    are_two_names = has_common_family(one) and has_common_family(other)
    return not are_two_names and (len(shorter) >= 4 or longer.startswith(shorter))


def _slip_keys(name: Name) -> list[Key]:
    """Return keys of which a slip spoils at most some, since it is at the start of a word or at its end."""
    given, family = _first_given(name), folded_letters(name.family)
    if not _is_spelt_out(name):
        return []
    by_given = [(given, ("family start", family[:1])), (given, ("family end", family[-2:]))]
    return [*by_given, (_family(name), ("given start", given[:1])), (_family(name), ("given end", given[-2:]))]


def _is_short_slip(one: Name, other: Name) -> bool:
    slip = _slip(one, other)
    return slip is None or len(slip[0]) < 6 or one.family_key == other.family_key


def _is_common(one: Name, other: Name) -> bool:
    return has_common_family(one) or has_common_family(other)


VARIATIONS = (
    Variation("The names fit", _fit_keys, _fit, lambda one, other: False),
    Variation("One name has a word twice", _word_keys, _is_doubled, lambda one, other: False),
    Variation("Given and family name are swapped", _word_keys, _is_swapped, _is_common),
    Variation(
        "One name is part of the other", _part_keys, _is_part, lambda one, other: not omits_middle_name(one, other)
    ),
    Variation("One given name is short for the other", _nickname_keys, _is_nickname, _is_common),
    Variation("The names differ in one letter", _slip_keys, _is_slip, _is_short_slip),
)
