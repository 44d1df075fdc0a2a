"""Reading settings from the environment. A bad value stops the program, and names its variable."""

import json
import os
import zoneinfo
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
from django.conf.locale import LANG_INFO
from django.core.exceptions import ImproperlyConfigured
from django.core.mail.message import sanitize_address

_SQLITE_PRAGMAS = {
    "page_size": 8192,  # This applies to a new database. Most records then fit a page.
    "journal_mode": "WAL",
    "journal_size_limit": 8 * 2**20,  # Otherwise the log stays as large as the largest import.
    "temp_store": "MEMORY",
}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def required(name: str, needed_by: str) -> str:
    if not text(name):
        raise ImproperlyConfigured(f"{needed_by} is set, so {name} must be set too.")
    return text(name)


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def key(name: str) -> str:
    """Return a service's key, which must fit into a header. The error omits the value."""
    value = text(name)
    if not (value.isascii() and value.isprintable()):
        raise ImproperlyConfigured(f"{name} must be one line of ASCII. Copy the key again.")
    return value


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def switch(name: str, default: str) -> bool:
    value = text(name, default).lower()
    if value not in ("on", "1", "true", "yes", "off", "0", "false", "no"):
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return value in ("on", "1", "true", "yes")


def json_object(name: str) -> dict[str, Any]:
    try:
        value = json.loads(text(name, "{}"))
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise ImproperlyConfigured(f"{name} must be a JSON object.")
    return value


def time_zone(name: str) -> str:
    value = text(name, "UTC")
    try:
        zoneinfo.ZoneInfo(value)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(f"{name} must be a time zone such as Europe/Berlin, not {value!r}.") from None
    return value


def language(name: str, default: str) -> str:
    return _language_code(text(name, default))


def further_languages(name: str, first: str) -> list[str]:
    """Return the codes in a variable, but for the site's first language. Each must be one that Django can name."""
    codes = [*dict.fromkeys(map(_language_code, words(name)))]
    for code in [first, *codes] if codes else []:
        if code not in LANG_INFO and code.partition("-")[0] not in LANG_INFO:
            raise ImproperlyConfigured(f"With {name}, each language must be a code such as de or pt-br, not {code!r}.")
    return [code for code in codes if code not in (first, first.partition("-")[0])]


def _language_code(value: str) -> str:
    """Return a language as a URL spells it, such as `de-at` for `de_AT`."""
    return value.lower().replace("_", "-")


def url(name: str, *schemes: str) -> SplitResult:
    """Return a variable's URL in parts, all empty if it is unset. Errors omit the value, which may hold a password."""
    try:
        parts = urlsplit(text(name))
        is_good = parts.scheme in schemes and parts.hostname and parts.port != 0 and not (parts.query or parts.fragment)
    except ValueError:
        is_good = False
    if text(name) and not is_good:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(
            f"{name} must start with {starts} and a host, and have no ? or # in it. In a password, write / as %2F."
        )
    if not unquote(parts.path).isascii() or " " in parts.path:
        raise ImproperlyConfigured(f"The path in {name} must be ASCII, with any space written as %20.")
    return parts


def mail_url(name: str) -> SplitResult:
    parts = url(name, "smtp", "smtp+starttls", "smtps")
    if not unquote(parts.netloc.rpartition("@")[0]).isascii():  # Python's smtplib can send nothing else.
        raise ImproperlyConfigured(f"The name and password in {name} must be ASCII.")
    return parts


def issuer(name: str) -> str:
    """Return the address of an OpenID Connect provider, or "" if it is unset. Its discovery document's will do."""
    parts = url(name, "https", "http")
    if parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured(f"{name} must start with https://, unless the provider is on this machine.")
    if parts.hostname and not find_spec("mozilla_django_oidc"):
        raise ImproperlyConfigured(f"{name} is set, but Pubshelf was installed without its `oidc` extra.")
    return parts.geturl().removesuffix("/.well-known/openid-configuration").rstrip("/")


def sender(name: str, default: str) -> str:
    if not (value := text(name)):
        return default
    try:
        sanitize_address(value, "utf-8")
    except ValueError:
        advice = 'pubs@example.edu or "Tide Lab, Publications" <pubs@example.edu>'
        raise ImproperlyConfigured(f"{name} must be one address such as {advice}, not {value!r}.") from None
    return value


def database(name: str, sqlite_file: Path, lock_seconds: int) -> dict[str, Any]:
    """Return the DATABASES entry for the PostgreSQL URL in a variable, or for the SQLite file if it is unset."""
    if not text(name):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": sqlite_file,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": lock_seconds,
                "init_command": ";".join(f"PRAGMA {name}={value}" for name, value in _SQLITE_PRAGMAS.items()),
            },
        }
    advice = f"{name} must look like postgres://user:password@host/database, with special characters %-encoded."
    try:
        found: dict[str, Any] = dict(dj_database_url.parse(text(name), conn_max_age=600, conn_health_checks=True))
    except ValueError:
        raise ImproperlyConfigured(advice) from None
    if found["ENGINE"] != "django.db.backends.postgresql":
        raise ImproperlyConfigured(advice)
    if not find_spec("psycopg"):
        raise ImproperlyConfigured(f"{name} is set, but Pubshelf was installed without its `postgres` extra.")
    options = found.setdefault("OPTIONS", {})
    options["options"] = f"-c lock_timeout={max(lock_seconds * 1000, 1)} {options.get('options', '')}"  # 0 is for ever.
    return found
