"""The manual names every setting and command, and no others."""

import re

import pytest
from django.core.management import BaseCommand, get_commands, load_command_class

from tests.processes import ROOT

COMMANDS = sorted(name for name, app in get_commands().items() if app == "catalog")


def command_sections():
    sections = re.split(r"(?m)^#+ ", (ROOT / "docs/commands.md").read_text())
    return {re.match(r"`([\w-]+)", section)[1]: section for section in sections if section.startswith("`")}


def test_every_setting_has_a_row():
    source = "".join(path.read_text() for package in ("config", "catalog") for path in (ROOT / package).rglob("*.py"))
    read = set(re.findall(r'"(PUBSHELF_\w+|DATABASE_URL)"', source))
    assert read == set(re.findall(r"(?m)^\| `([A-Z_]+)` \|", (ROOT / "docs/settings.md").read_text()))


def test_every_command_has_a_section():
    assert sorted(command_sections()) == COMMANDS


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "migrate"])  # Its options are Django's.
def test_every_option_is_named(name):
    def options(command):
        return set(re.findall(r"(?<![\w-])--[a-z-]+", command.create_parser("pubshelf", name).format_help()))

    own = options(load_command_class("catalog", name)) - options(BaseCommand())
    assert own <= set(re.findall(r"--[a-z-]+", command_sections()[name]))


def test_every_make_target_is_named():
    targets = re.search(r"(?m)^\.PHONY: (.*)", (ROOT / "Makefile").read_text())[1].split()
    assert set(targets) == set(re.findall(r"`make ([\w-]+)`", (ROOT / "docs/commands.md").read_text()))
