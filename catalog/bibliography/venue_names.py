"""The words of venues' names, and when an abbreviation or an acronym can stand for them."""

import re
from functools import lru_cache
from typing import NamedTuple

from .folding import folded_words

Words = tuple[str, ...]

# Venues' stored aliases are made without these two sets of words, so a change to either needs a migration.
_SMALL_WORDS = set("the of on and for in a an to de la le des du der die fur und et".split())
_EVENT_WORDS = set(
    """proceedings proc international int intl intern annual ann ieee acm conference conf symposium symp sympos joint
    conferences biennial cvf""".split()
)
# ISO 4 leaves articles, conjunctions and prepositions out of an abbreviated title, in every language.
_LEFT_OUT = _SMALL_WORDS | set(
    """at by from its over with fuer das dem den im zur zum aus les sur pour en di del della delle degli dei ed da do
    dos el los las para em och og voor van het na po""".split()
)
_SECTION_WORDS = {"part", "pt", "section", "sect", "series", "ser"}
_SECTION_LETTERS = set("abcdefghi")
_JOURNAL_WORD = re.compile(r"(?:\b[dl]['’])?([^\W_]+(?:['’][^\W_]+)*)(\.?)", re.IGNORECASE)
_OPENING_ARTICLE = re.compile(r"(?:^|: | [-–] )A (?=\w\w)")
# What catalogues append to a journal's name.
_ADDITIONS = (
    r" ?\[(?:electronic resource|internet|online|computer file)\]\.?$",  # Its medium.
    r"\. ?Conference: .*",  # The meeting whose abstracts an issue prints.
    r" ?: (?:an? |the )?(?:official|international journal|journal of the|publication of|organ of)\b.*",  # Its owner.
)
_ADDITION = re.compile("|".join(_ADDITIONS), re.IGNORECASE)


def plain_words(name: str) -> Words:
    """Return the folded words without `of`, `the` and their like. In "Physical Review A" the last is no article."""
    words = folded_words(name)
    return (*(word for word in words[:-1] if word not in _SMALL_WORDS), *words[-1:])


def event_words(name: str) -> Words:
    """Return the folded words that tell one event from another, which `proceedings` and `conference` do not."""
    return tuple(word for word in folded_words(name) if word not in _EVENT_WORDS and word not in _SMALL_WORDS)


def without_additions(journal: str) -> str:
    stripped = _ADDITION.sub("", journal)
    return stripped if folded_words(stripped) else journal


class JournalName(NamedTuple):
    """A journal's name, reduced to the words that its standard abbreviation has too."""

    words: Words
    up_to_section: Words  # "Applied Tides B: Moorings" is also cited as "Applied Tides B".
    whole_words: frozenset[str] = frozenset()  # Those without a full stop, in a name whose abbreviations have one.
    is_abbreviated: bool = False

    def could_be(self, other: "JournalName") -> bool:
        pairs = ((self.words, other.words), (self.up_to_section, other.words), (self.words, other.up_to_section))
        return any(left == right or abbreviates(left, right) for left, right in pairs if left)


@lru_cache(maxsize=16384)
def journal_name(name: str) -> JournalName:
    printed = _JOURNAL_WORD.findall(_OPENING_ARTICLE.sub(" ", without_additions(name)))
    words: list[str] = []
    whole, section_end = set(), None
    for position, (text, full_stop) in enumerate(printed, 1):
        word, is_last = "".join(folded_words(text)), position == len(printed)
        if len(word) == 1 and not is_last:
            # A capital is an initial or a section's letter. Other letters are words such as the Russian "i".
            is_left_out = text.islower()
        else:
            is_left_out = word in _LEFT_OUT and not is_last and not (full_stop and word != "the")
        if is_left_out or not word:
            continue
        if word in _SECTION_LETTERS and words and not section_end and (len(words[-1]) > 1 or words[-1] == "j"):
            if words[-1] in _SECTION_WORDS:
                words.pop()
            section_end = len(words) + 1
        words.append(word)
        if not full_stop:
            whole.add(word)
    is_abbreviated = any(full_stop for _, full_stop in printed[:-1]) or name.endswith(".")
    return JournalName(
        tuple(words), tuple(words[:section_end]), frozenset(whole if is_abbreviated else ()), is_abbreviated
    )


def abbreviates(left: Words, right: Words) -> bool:
    """Tell whether either name abbreviates the other word by word, as `J. Imag. Syst.` and `Natl. Acad.` do."""
    if len(left) != len(right) or len(left) < 2:
        return False
    # The A of "Physical Review A" is not short for "Applied", though that of "U. S. A." is short for "America".
    *_, before, last = min(left, right, key=lambda words: len(words[-1]))
    is_section = left[-1] != right[-1] and last in _SECTION_LETTERS and before != "s"
    return not is_section and all(map(_word_abbreviates, left, right))


def _word_abbreviates(left: str, right: str) -> bool:
    short, full = sorted((left, right), key=len)
    if full.startswith(short):
        # "Computers & Graphics" is not "Computer Graphics".
        return full != f"{short}s"
    # A contraction ends in consonants. It keeps the last letter, as "Natl" does, or drops the vowels, as "Jpn" does.
    if not re.fullmatch(r".{0,3}[^aeiouy]{2}", short) or short[0] != full[0] or not is_subsequence(short, full):
        return False
    return full.removesuffix("s").endswith(short[-1]) or full.endswith(short[-1]) or not set(short[1:]) & set("aeiou")


def is_subsequence(letters: str, text: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)


@lru_cache(maxsize=16384)
def stands_for(acronym: str, name: str) -> bool:
    """Tell whether an acronym can be read off a name, as ICML, NeurIPS and TPAMI can be read off theirs.

    It must be the start of one word, or be made of the starts of several, in order. It may then pass over small words
    and those that many events have, and over one in three of the others.
    """
    letters, words = "".join(folded_words(acronym)), folded_words(name)
    if len(letters) > 2 and any(word.startswith(letters) for word in words):
        return True
    telling = [word not in _EVENT_WORDS and word not in _LEFT_OUT and word != "meeting" for word in words]
    # For each number of letters that the words so far can spell: the fewest telling words that they pass over.
    passed_over = {0: 0}
    for word, is_telling in zip(words, telling, strict=True):
        after = {spelt: count + is_telling for spelt, count in passed_over.items()}
        for spelt, count in passed_over.items():
            for end in range(spelt + 1, len(letters) + 1):
                if not word.startswith(letters[spelt:end]):
                    break
                after[end] = min(count, after.get(end, count))
        passed_over = after
    return len(letters) in passed_over and 3 * passed_over[len(letters)] <= sum(telling)
