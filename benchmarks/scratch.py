"""An empty catalogue in this process, for the benchmarks that call Pubshelf's own functions."""

import os
import tempfile
from contextlib import contextmanager

import django


@contextmanager
def scratch_catalogue():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"PUBSHELF_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "config.settings"}
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from catalog.operations.catalogue import open_catalogue

        open_catalogue(create=True)
        yield
