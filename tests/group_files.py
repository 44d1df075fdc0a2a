"""A small group's files with the faults of a real one's: missing parents, web links, and its own tags."""

_SUBJECTS = "Ropes Knots Sails Spars Tails Reels Lines Bridles Gliders Drogues Anchors Winches".split()

GROUP = "".join(
    f"""@inproceedings{{p{number}, title = {{On {subject}}}, crossref = {{WIND{16 + number % 2}}},
  author = {{Ilka Marsland and {"Benedek Okoro" if number % 3 else "Tobit Grünewald"}}},
  pubs = {{imarsland, {"aloft" if number % 2 else "gusts"}{", bokoro" if number % 3 else ""}}},
  keywords = {{workshop, kites, myown}}}}
"""
    for number, subject in enumerate(_SUBJECTS)
)
GROUP += """
@mastersthesis{alone, title = {Calm}, author = {T. Grünewald}, school = {Polar U}, pubs = {bokoro, mscthesis}}
@misc{site, title = {The Kite Club}, url = {https://example.org/club}}
@misc{code, title = {KiteKit on the Web}, url = {https://example.org/kit}}
@misc{wiki, title = {Our Wiki}, url = {https://example.org/wiki}}
"""
PARENTS = """
@proceedings{WIND16, title = {Wind Workshop 2016}, booktitle = {Wind Workshop 2016}, year = 2016}
@proceedings{WIND17, title = {Wind Workshop 2017}, booktitle = {Wind Workshop 2017}, year = 2017}
@proceedings{KITE19, title = {Proceedings of Kite Days}, editor = {Ilka Marsland}, year = 2019}
@proceedings{SNOW05, title = {Proceedings on Snow}, editor = {Al Nightley}, year = 2005}
"""
