import errno
import json
import shutil
import threading
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from django.apps import apps
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from catalog.members.accounts import invite
from catalog.members.admission import admit
from catalog.models import Attachment, Catalogue, ChangeSet, Paper, PdfContents
from catalog.operations.backups.folders import names_in
from catalog.operations.backups.making import make_daily_backup
from catalog.store import tables
from catalog.store.writing import writing
from tests.catalogue_state import records
from tests.following.aids import add_member
from tests.members.aids import Visitor, manuscript
from tests.pdfs import import_pdfs, paper_pdf
from tests.processes import EXAMPLES, Installation

pytestmark = pytest.mark.django_db(transaction=True)

NOTE = "@misc{note, author = {Ilka Marsland}, title = {A Later Note}, year = 2001}"


@pytest.fixture
def archive(data_folder, samples, editor, tmp_path):
    with writing(ChangeSet.Kind.EDIT, "A PDF", editor) as writer:
        paper = Paper.objects.first()
        writer.watch(Paper, [paper.pk])
        Attachment.objects.create(paper=paper, name="pdf", file=ContentFile(b"%PDF", "Größe.pdf"))
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def everything():
    models = tables.lasting_models(apps)
    del models["catalog.catalogue"], models["catalog.datestamp"]  # A restore renews these.
    rows = {label: list(model._base_manager.order_by("pk").values()) for label, model in models.items()}
    return rows, {name: read(name) for name in names_in(default_storage)}


def read(name):
    with default_storage.open(name) as file:
        return file.read()


def found(client, words):
    return [paper["id"] for paper in json.loads(client.get("/export.json", {"q": words}).getvalue())]


def rewrite(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["manifest.json"] = json.loads(members["manifest.json"])
    change(members)
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)


def test_a_forced_restore_brings_back_exactly_what_was_there(archive, add_bibtex, client, settings):
    before, state = everything(), Catalogue.current().state
    add_bibtex(NOTE)
    default_storage.delete("papers/Größe.pdf")
    later = everything()
    with pytest.raises(CommandError, match="--force"):
        call_command("restore", archive)
    assert everything() == later

    call_command("restore", archive, "--force")
    assert everything() == before and before[1]["papers/Größe.pdf"] == b"%PDF"
    assert Catalogue.current().state != state
    assert (len(found(client, "tomov")), found(client, "marsland")) == (2, [])

    (replaced,) = settings.BACKUP_DIR.iterdir()
    call_command("restore", replaced, "--force")
    assert everything() == later


def test_a_members_account_and_waiting_paper_come_back(data_folder, editor, tmp_path):
    member = add_member()
    account = admit(
        "https://login.example.edu",
        {"sub": "1", "email": invite(member, "i@example.edu").email, "email_verified": True},
    )
    Visitor(account).box(pdf=manuscript()).send()
    call_command("backup", tmp_path / "backup.zip")
    account.delete()
    call_command("restore", tmp_path / "backup.zip", "--force")
    assert "Waiting" in Visitor(admit("https://login.example.edu", {"sub": "1"})).open().text
    Visitor(editor).answer("accept")
    assert Attachment.objects.get(paper__authorships__author=member).file.read() == manuscript()


def test_a_groups_own_templates_and_translations_come_back(archive, data_folder):
    own = [data_folder / "templates/site/footer.html", data_folder / "locale/de/LC_MESSAGES/django.mo"]
    for path in own:
        path.parent.mkdir(parents=True)
        path.write_text("ours")
    call_command("backup", archive)
    for path in own:
        path.unlink()
    call_command("restore", archive, "--force")
    assert [path.read_text() for path in own] == ["ours", "ours"]


def test_another_storage_is_backed_up_and_filled(archive, settings):
    before = everything()
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    call_command("restore", archive, "--force")
    call_command("backup", archive)
    assert everything() == before
    with ZipFile(archive) as made:
        assert made.read("files/papers/Größe.pdf") == b"%PDF"


def test_an_archive_of_an_earlier_shape_is_upgraded(archive, client):
    def before_the_search_index(members):
        applied = members["manifest.json"]["migrations"]
        applied[:] = [[app, name] for app, name in applied if app != "catalog" or name == "0001_initial"]

    shutil.copy(Path(__file__).parents[1] / "releases/1.0.0/backup.zip", archive)
    call_command("restore", archive, "--force")
    before = records(), found(client, "tomov")
    rewrite(archive, before_the_search_index)
    call_command("restore", archive, "--force")
    assert (records(), found(client, "tomov")) == before and before[1]


def test_a_write_during_a_backup_neither_waits_nor_shows_in_it(archive, add_bibtex, monkeypatch):
    def write():
        add_bibtex(NOTE)
        connection.close()

    def dump_and_write(model, output, dump=tables.dump):
        table = dump(model, output)
        if model is Paper:
            writer = threading.Thread(target=write)
            writer.start()
            writer.join()
        return table

    before, _ = everything()
    with monkeypatch.context() as patch:
        patch.setattr(tables, "dump", dump_and_write)
        call_command("backup", archive)
    assert Paper.objects.count() == 6
    call_command("restore", archive, "--force")
    assert everything()[0] == before


def without_authors(members):
    members["tables/catalog.author.jsonl"] = b""
    members["manifest.json"]["tables"]["catalog.author"]["rows"] = 0


FAULTS = [
    ("not a Pubshelf backup", lambda members: members.pop("manifest.json")),
    ("newer release", lambda members: members["manifest.json"].update(format_version=2)),
    ("newer release", lambda members: members["manifest.json"]["migrations"].append(["catalog", "9999_later"])),
    ("not a backup's", lambda members: members["manifest.json"].pop("tables")),
    ("is missing", lambda members: members.pop("tables/catalog.paper.jsonl")),
    ("lies outside", lambda members: members.update({"files/../stray": b""})),
    ("0 of its 5 rows", lambda members: members.update({"tables/catalog.paper.jsonl": b""})),
    ("foreign key", without_authors),
]


def test_a_bad_archive_changes_nothing(archive, client):
    before, good = everything(), archive.read_bytes()

    def refused(message):
        with pytest.raises(CommandError, match=message):
            call_command("restore", archive, "--force")
        assert everything() == before
        archive.write_bytes(good)

    for message, change in FAULTS:
        rewrite(archive, change)
        refused(message)
    archive.write_bytes(good[:-100])
    refused("cut short")
    archive.write_bytes(good.replace(good[len(good) // 2 :][:400], bytes(400)))
    refused("damaged")
    assert len(found(client, "tomov")) == 2


def test_a_file_in_use_stays_whole_while_a_restore_writes_it(archive, monkeypatch):
    def watched_chunks(file, chunk_size=None):
        yield file.read(2)
        seen.append((list(names_in(default_storage)), read("papers/Größe.pdf")))
        yield file.read()

    seen, names = [], list(names_in(default_storage))
    rewrite(archive, lambda members: members.update({"files/papers/Größe.pdf": b"%PDF of another"}))
    monkeypatch.setattr(File, "chunks", watched_chunks)
    call_command("restore", archive, "--force")
    assert seen[-1] == (names, b"%PDF")
    assert read("papers/Größe.pdf") == b"%PDF of another"


def test_a_restore_that_fails_among_the_files_changes_nothing(archive, monkeypatch):
    def save_but_one(name, content, save=default_storage.save):
        if name.endswith("site/logo.png"):
            raise OSError(errno.ENOSPC, "No space left")
        return save(name, content)

    others = {"files/papers/Größe.pdf": b"%PDF of another", "files/papers/new.pdf": b"%PDF", "files/site/logo.png": b""}
    rewrite(archive, lambda members: members.update(others))
    before = everything()
    monkeypatch.setattr(default_storage, "save", save_but_one)
    with pytest.raises(OSError, match="No space"):
        call_command("restore", archive, "--force")
    assert everything() == before


@pytest.mark.parametrize(
    ("step", "pdf", "papers"), [("_replace_rows", b"%PDF", 6), ("settle_staged_files", b"%new", 5)]
)
def test_a_killed_restore_leaves_rows_and_files_of_one_catalogue(archive, add_bibtex, tmp_path, step, pdf, papers):
    add_bibtex(NOTE)
    call_command("backup", tmp_path / "later.zip")
    rewrite(archive, lambda members: members.update({"files/papers/Größe.pdf": b"%new"}))
    copy = Installation.with_catalogue(tmp_path / "copy")
    copy.run("restore", tmp_path / "later.zip")
    code = (
        "import os, pathlib; from catalog.operations.backups import restoring;"
        f"restoring.{step} = lambda *args: os._exit(9); restoring.restore(pathlib.Path({str(archive)!r}), force=True)"
    )
    (stray := copy.data / "files/stray.txt").touch()
    copy.run("shell", "--command", code, status=9)
    assert len(json.loads(copy.run("export", "--format=csl-json").stdout)) == papers
    assert [path.read_bytes() for path in (copy.data / "files").rglob("*.pdf")] == [pdf]
    assert stray.exists() == (step == "_replace_rows")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("notes.txt", "not an earlier"),
        ("thesis.docx", "not an earlier"),
        ("data", "is a folder"),
        ("no/x.zip", "no folder"),
    ],
)
def test_a_backup_overwrites_nothing_else(data_folder, tmp_path, name, message):
    (tmp_path / "notes.txt").write_text("mine")
    docx.Document().save(tmp_path / "thesis.docx")
    with pytest.raises(CommandError, match=message):
        call_command("backup", tmp_path / name)


def test_a_backup_names_a_lost_file(archive, capsys):
    default_storage.delete("papers/Größe.pdf")
    call_command("backup", archive)
    assert "papers/Größe.pdf" in capsys.readouterr().err


def test_a_daily_backup_that_has_a_lost_file_is_kept(archive, settings, caplog):
    settings.DAILY_BACKUPS = 1
    settings.BACKUP_DIR.mkdir()
    shutil.copy(archive, with_it := settings.BACKUP_DIR / "daily-2001-01-01.zip")
    default_storage.delete("papers/Größe.pdf")
    call_command("backup", without_it := settings.BACKUP_DIR / "daily-2001-01-02.zip")
    make_daily_backup()
    assert with_it.exists() and not without_it.exists() and "papers/Größe.pdf is lost" in caplog.text


def test_a_restore_does_not_cost_the_day_s_backup(archive, settings, add_bibtex):
    settings.DAILY_BACKUPS = 1
    add_bibtex(NOTE)
    make_daily_backup()
    (today,) = settings.BACKUP_DIR.iterdir()
    before = today.read_bytes()
    call_command("restore", archive, "--force")
    make_daily_backup()
    assert today.read_bytes() == before


@pytest.mark.parametrize(("content", "message"), [(b"%P", "has 2 bytes, and should have 4"), (b"%PDX", "have changed")])
def test_a_backup_names_a_damaged_file_and_keeps_the_older_backups(archive, settings, capsys, caplog, content, message):
    call_command("backup", archive)
    assert not capsys.readouterr().err
    Path(default_storage.path("papers/Größe.pdf")).write_bytes(content)
    call_command("backup", archive)
    assert message in capsys.readouterr().err

    settings.DAILY_BACKUPS = 1
    settings.BACKUP_DIR.mkdir()
    (older := settings.BACKUP_DIR / "daily-2001-01-01.zip").touch()
    make_daily_backup()
    assert older.exists() and message in caplog.text


def test_ids_of_deleted_things_stay_free_for_undo(data_folder, add_bibtex, tmp_path):
    """From the tests' database, whichever kind that is, to a new one of SQLite."""
    add_bibtex(NOTE)
    with writing(ChangeSet.Kind.DELETION, "Deleted") as writer:
        writer.delete(Paper, Paper.objects.values_list("id", flat=True))
    call_command("backup", tmp_path / "backup.zip")
    copy = Installation.with_catalogue(tmp_path / "copy")
    copy.run("restore", tmp_path / "backup.zip")
    copy.run("import", *EXAMPLES)
    copy.run("undo", writer.change_set.pk)
    assert len(json.loads(copy.run("export", "--format=csl-json").stdout)) == 6


@pytest.mark.parametrize("is_read", [True, False], ids=["with their text", "from before it was kept"])
def test_pdfs_are_searched_after_a_restore_and_private_ones_are_not(data_folder, client, tmp_path, is_read):
    import_pdfs(paper_pdf(text="An albatross"), pdfs_are_public=True)
    import_pdfs(paper_pdf("Ropes That Hold in Any Weather", text="An albatross"))
    if not is_read:
        PdfContents.objects.all().delete()
    call_command("backup", tmp_path / "backup.zip")
    call_command("restore", tmp_path / "backup.zip", force=True)
    (paper,) = json.loads(client.get("/export.json?q=albatross&match=best").getvalue())
    assert "Kites" in paper["title"]
    assert client.get(f"/papers/{paper['custom']['paper']}/picture.jpeg").status_code == 200
