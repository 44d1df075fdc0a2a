"""`python -m tests.installs`: do the wheel and the Git URL each give a working site? It needs the package index."""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tests.processes import ROOT, Installation


def check_install(requirement, home):
    venv.create(home / "venv", with_pip=True)
    pip = [home / "venv/bin/pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--constraint", ROOT / "constraints.txt", requirement], cwd=home, check=True)
    shelf = Installation(home, program=[home / "venv/bin/pubshelf"], PUBSHELF_LANGUAGES="de")
    with shelf.serving("--examples") as server:
        assert "OpenMP" in server.get("/").text, server.log
        assert "Zum Inhalt springen" in server.get("/de/").text, server.log
        for path in ("/", "/admin/login/", server.first_administrator_link):
            assets = re.findall(r'"(/static/[^"]+)"', server.get(path).raise_for_status().text)
            assert assets, path
            for asset in assets:
                server.get(asset).raise_for_status()
        for path in ("/stats/", "/export.bib", "/export.docx", "/export.xlsx", "/export.ttl", "/api/v1/schema/"):
            server.get(path).raise_for_status()
        server.get("/sparql", params={"query": "ASK { ?s ?p ?o }"}).raise_for_status()
        assert "Traceback" not in server.log, server.log
    shelf.run("--help")  # Imports every command, so a dependency that only the tests have would show.
    print(f"{requirement} works")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="pubshelf-installs-") as folder:
        scratch = Path(folder)
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", scratch, ROOT], check=True)
        check_install(next(scratch.glob("*.whl")), scratch / "wheel")
        check_install(f"git+{ROOT.as_uri()}", scratch / "git")
