import os
from pathlib import Path

from catalog.operations.files import write_safely


def test_output_goes_through_a_link_and_keeps_the_permissions(tmp_path):
    real, link = tmp_path / "real.bib", tmp_path / "link.bib"
    real.touch()
    real.chmod(0o640)
    link.symlink_to(real)
    write_safely(link, [b"new"])
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_new_output_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_safely(tmp_path / "new.bib", [b"new"])
    assert (tmp_path / "new.bib").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_output_can_go_to_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        with os.fdopen(writing, "wb"):
            write_safely(Path(f"/dev/fd/{writing}"), [b"new"])
        assert pipe.read() == b"new"
