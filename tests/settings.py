"""The real settings, in a scratch folder. With TEST_DATABASE_URL, the tests run on that PostgreSQL server."""

import atexit
import os
import shutil
import tempfile
from dataclasses import fields

from catalog.services.contract import ServiceSettings

for name in [name for name in os.environ if name.startswith("PUBSHELF_")]:
    del os.environ[name]
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["PUBSHELF_DATA_DIR"] = tempfile.mkdtemp(prefix="pubshelf-tests-")
atexit.register(shutil.rmtree, os.environ["PUBSHELF_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import CACHES, DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0  # A live server's threads would keep the test database from being dropped.
if not os.environ["DATABASE_URL"]:
    # In memory, all threads would share one connection, and no lock would behave as it really does.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

# Tests that write past `writing()` would be shown stale responses. The tests of the cache turn it on.
RESPONSE_CACHES = CACHES
CACHES = CACHES | {name: {"BACKEND": "django.core.cache.backends.dummy.DummyCache"} for name in ("pages", "lists")}

USE_I18N = True  # Django reads it once, so the tests of other languages could not turn it on.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each test's client would list all static files first.

# With no address the client refuses to ask, so a test reaches no service but the mock that it names.
SERVICES = {setting.name: "" for setting in fields(ServiceSettings) if setting.name.endswith("_url")}
