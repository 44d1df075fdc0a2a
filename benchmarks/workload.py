"""Invented bibliographies, the same on every run. As in real ones, a few authors, venues and words are everywhere."""

import itertools
import random

_WORDS = """
    parallel analysis learning performance model adaptive graph distributed optimization memory network scalable
    efficient algorithm data simulation protein quantum sparse inference compiler energy search stochastic robust
""".split()
_SYLLABLES = "ka lo mi ran ten vos dri bel sha nor pe gul wi zan fo ber ti mak su hal".split()
_ACCENTED = ['{\\"u}', "{\\'e}", "{\\o}", "ä", "ñ"]


class _Popular:
    """Draws from a list with Zipf's law."""

    def __init__(self, chance, values):
        self._chance, self._values = chance, values
        self._weights = list(itertools.accumulate(1 / (rank + 5) for rank in range(len(values))))

    def draw(self, count=1):
        return list(dict.fromkeys(self._chance.choices(self._values, cum_weights=self._weights, k=count)))


def write_bibtex(path, papers, seed=1):
    chance = random.Random(seed)

    def word(syllables):
        return "".join(chance.choices(_SYLLABLES, k=syllables))

    def person():
        accent = chance.choice(_ACCENTED) if chance.random() < 0.1 else ""
        given = f"{word(1)[0]}." if chance.random() < 0.15 else word(2)
        return f"{word(2).title()}{accent}{word(chance.randint(1, 2))}, {given.title()}"

    words = _Popular(chance, _WORDS + [word(chance.randint(2, 4)) for _ in range(20_000)])
    people = _Popular(chance, [person() for _ in range(papers + 20)])
    subjects = _Popular(chance, [f"{word(3)} {word(3)}".title() for _ in range(papers // 40 + 5)])
    topics = _Popular(chance, _WORDS + [word(3) for _ in range(200)])
    with path.open("w", encoding="utf-8") as output:
        for number in range(papers):
            year, page = 2025 - int(chance.triangular(0, 35, 0)), chance.randint(1, 900)
            title = " ".join(words.draw(chance.randint(6, 12))).capitalize()
            fields = {
                "author": " and ".join(people.draw(chance.randint(1, 7))),
                "title": title + chance.choice(["", "", "", " on {GPU}s", " in $O(n^2)$", " \\emph{in vivo}"]),
                "year": year,
                "pages": f"{page}--{page + chance.randint(3, 25)}",
            }
            kind = chance.choice(["article", "inproceedings"])
            if kind == "article":
                fields |= {"journal": f"Journal of {subjects.draw()[0]}", "volume": year - 1985}
            else:
                fields["booktitle"] = f"Proceedings of the {year} Conference on {subjects.draw()[0]}"
            if chance.random() < 0.7:
                fields["doi"] = f"10.5555/{seed}.{number}"
            if chance.random() < 0.3:
                fields["keywords"] = ", ".join(topics.draw(3))
            if chance.random() < 0.2:
                fields["abstract"] = " ".join(words.draw(120)).capitalize() + "."
            lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
            output.write(f"@{kind}{{paper{seed}-{number},\n{lines}}}\n\n")
    return path
