"""What release 1.0.0 took for one paper, person or venue, or for two, stays so until an editor answers a finding."""

import json
from pathlib import Path

from tests.processes import Installation

FOLDER = Path(__file__).parent / "misjudged"

FINDINGS = """
import json
from catalog.curation.review import KINDS

names = "duplicate-papers fused-papers duplicate-authors duplicate-venues misread-venues".split()

def labels(finding):
    return sorted(getattr(one, "key", one.slug) for one in finding.model.objects.filter(pk__in=finding.ids))

def findings():
    return {name: sorted(map(labels, KINDS[name].first(None))) for name in names}
"""
FIX_ALL = """
for name in names:
    for finding in KINDS[name].first(None):
        KINDS[name].fix(list(finding.ids), list(finding.papers), None)
assert not any(findings().values()), findings()
"""
UNDO_ALL = """
from catalog.store.undoing import undo

for change_set in ChangeSet.objects.filter(kind__in=["merge", "split"]).order_by("-id"):
    undo(change_set.pk)
"""


def papers(shelf):
    return {paper["id"]: paper for paper in json.loads(shelf.run("export", "--format=csl-json").stdout)}


def import_again(shelf):
    counts = json.loads(shelf.run("import", "--json", FOLDER / "papers.bib").stdout)["counts"]
    assert (counts["new"], counts["updated"]) == (0, 0)


def test_better_rules_come_as_findings_whose_fixes_last_and_can_be_undone(tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    shelf.run("restore", FOLDER / "made-by-1.0.0.zip")
    before = papers(shelf)
    assert len(before) == 9
    import_again(shelf)
    assert json.loads(shelf.python(FINDINGS + "print(json.dumps(findings()))")) == {
        "duplicate-papers": [["marked", "plain"]],
        "fused-papers": [["plus"], ["spring"]],
        "duplicate-authors": [["i-marsland", "ilka-marsland"], ["joerg-kaesler", "jorg-kasler"]],
        "duplicate-venues": [["electrotidal-commun", "electrotidality-communications"]],
        "misread-venues": [["euro-fog"], ["rope"]],
    }
    assert papers(shelf) == before

    shelf.python(FINDINGS + FIX_ALL)
    import_again(shelf)
    after = papers(shelf)
    assert len(after) == 10
    assert (after["plus"].get("page"), after["minus"]["page"]) == (None, "5-9")
    assert [after[key]["issued"]["date-parts"] for key in ("spring", "autumn")] == [[[2021, 3]], [[2021, 10]]]
    assert after["euro"]["custom"]["venue"] == "euro-fog" != after["icfm"]["custom"]["venue"]
    assert shelf.python("print(Venue.objects.get(slug='rope').name)").strip() == "Joint Conference of ROPE and KNOT"

    shelf.python(UNDO_ALL)
    assert papers(shelf) == before
