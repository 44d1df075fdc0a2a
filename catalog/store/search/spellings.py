"""One spelling for the words that British and American writers spell differently, and for Latin plurals."""

import re

# Each of these is replaced wherever it stands in a word.
_PIECES = {
    "aemi": "emi", "aetiol": "etiol", "ageing": "aging", "aluminium": "aluminum", "anaesth": "anesth",
    "archaeo": "archeo", "artefact": "artifact", "coeliac": "celiac", "defence": "defense", "dgement": "dgment",
    "faec": "fec", "foet": "fet", "fuell": "fuel", "gynaec": "gynec", "haem": "hem", "licenc": "licens",
    "manoeuvr": "maneuvr", "mould": "mold", "oedem": "edem", "oesoph": "esoph", "oestr": "estr", "offence": "offense",
    "paed": "ped", "palaeo": "paleo", "practis": "practic", "rrhoe": "rrhe", "sceptic": "skeptic", "sulph": "sulf",
} | {
    f"{start}our": f"{start}or"
    for start in "arm behavi col endeav fav flav harb hon hum lab neighb od rig rum tum vap vig".split()
}  # fmt: skip
_PIECE = re.compile("|".join(_PIECES))

_WHOLE_WORDS = {
    "automata": "automaton", "corpora": "corpus", "criteria": "criterion", "grey": "gray", "hypotheses": "hypothesis",
    "indices": "index", "matrices": "matrix", "phenomena": "phenomenon", "programme": "program",
    "programmes": "program", "spectra": "spectrum", "vertices": "vertex",
} | {start + end: f"{start}al" for start in ("maxim", "minim", "optim") for end in ("a", "um")}  # fmt: skip

_ENDINGS = [
    # "Noise", "revise", "precise" and "comprise" have an s everywhere.
    (re.compile(r"(?<=..[^aeiouvw])(?<![^i]c)(?<!pr)is(?=(?:e[dsr]?|ers|ing|ations?|ational|able|ability)$)"), "iz"),
    (re.compile(r"ly[sz](?:is|e[dsr]?|ers|ing)$"), "lyse"),
    (re.compile(r"(cent|met|lit|fib|theat|calib|maneuv)r(?:e[ds]?|ing)$"), r"\1er"),
    (re.compile(r"logu(?:e[ds]?|ing)$"), "log"),
]


def common_spelling(word: str) -> str:
    """Return what all spellings of a folded word share. It is for comparing, and need not be a word itself."""
    word = _PIECE.sub(lambda found: _PIECES[found[0]], _WHOLE_WORDS.get(word, word))
    for ending, replacement in _ENDINGS:
        if ending.search(word):
            return ending.sub(replacement, word)
    return word
