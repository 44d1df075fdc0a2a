"""Django's settings. All that can be configured comes from the environment, and is listed in docs/settings.md."""

import secrets
from datetime import timedelta
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import django_stubs_ext

from catalog.bibliography.limits import FORM_BYTES, MAX_IMPORT_BYTES, MAX_UPLOADED_BYTES

from . import environment

django_stubs_ext.monkeypatch()

_ROOT = Path(__file__).resolve().parent.parent
# A wheel carries the templates, static files and translations inside the package.
_ASSETS = _ROOT / "catalog" if (_ROOT / "catalog" / "templates").is_dir() else _ROOT

DATA_DIR = Path(environment.text("PUBSHELF_DATA_DIR", "pubshelf-data")).expanduser().resolve()
BACKUP_DIR = DATA_DIR / "backups"
DAILY_BACKUPS = environment.number("PUBSHELF_DAILY_BACKUPS", 5)

DEBUG = False
SECRET_KEY_FILE = DATA_DIR / "secret-key"
SECRET_KEY = environment.text("PUBSHELF_SECRET_KEY")
SECRET_KEY_IS_GIVEN = bool(SECRET_KEY)
if not SECRET_KEY_IS_GIVEN:  # A new key is saved when the catalogue is opened.
    SECRET_KEY = SECRET_KEY_FILE.read_text().strip() if SECRET_KEY_FILE.exists() else secrets.token_urlsafe(50)

# These settings follow from the public URL.
_base = environment.url("PUBSHELF_BASE_URL", "https", "http")
_prefix = _base.path.rstrip("/")
_origin = f"{_base.scheme}://{_base.netloc.lower()}" if _base.netloc else ""
BASE_URL = f"{_origin}{_prefix}/" if _origin else ""
FORCE_SCRIPT_NAME = unquote(_prefix) or None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.words("PUBSHELF_ALLOWED_HOSTS")]
if _base.hostname:
    ALLOWED_HOSTS.append(f"[{_base.hostname}]" if ":" in _base.hostname else _base.hostname)
CSRF_TRUSTED_ORIGINS = [_origin] if _origin else []
CSRF_FAILURE_VIEW = "catalog.views.refusals.stale_form"
TRUSTED_PROXY = environment.text("PUBSHELF_TRUSTED_PROXY", "127.0.0.1")
SESSION_COOKIE_NAME = "pubshelf_session"  # Another Django site may share the host.
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_prefix}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _base.scheme == "https"
SECURE_REDIRECT_EXEMPT = [r"(^|/)healthz$"]
SECURE_HSTS_SECONDS = environment.number("PUBSHELF_HSTS_SECONDS", 3600) if SECURE_SSL_REDIRECT else 0
# HSTS for all subdomains, and its preloading, are for the owner of a university's domain to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Framing is left to X-Frame-Options, from which the embed is exempt.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
    }
}

INSTALLED_APPS = [
    "catalog",
    "django.contrib.admin.apps.SimpleAdminConfig",  # The URLs import the admin, so that commands need not.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "rest_framework",
    "drf_spectacular",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "catalog.views.languages.LanguageMiddleware",
    # This precedes the middleware that adds headers, whose defaults on a 304 would replace a view's own.
    "catalog.operations.caching.RevisitMiddleware",
    "catalog.views.heavy_requests.HeavyRequestMiddleware",  # It ends a turn only once the response is in the cache.
    "catalog.operations.response_cache.ResponseCacheMiddleware",
    "catalog.operations.caching.CompressionMiddleware",
    "catalog.operations.static.StaticFilesMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "catalog.views.refusals.UploadLimitMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "catalog.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
# A lock-out is per name and IP address: a campus shares its address, and a stranger must not lock an editor out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_LOCKOUT_TEMPLATE = "operations/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# The university's sign-in. The names that begin with OIDC are mozilla-django-oidc's.
SIGN_IN_ISSUER = environment.issuer("PUBSHELF_OIDC_ISSUER")
SIGN_IN_NAME = environment.text("PUBSHELF_OIDC_NAME")
SIGN_IN_ASSUMES_VERIFIED = environment.switch("PUBSHELF_OIDC_ASSUME_VERIFIED", "off")
OIDC_AUTHENTICATION_CALLBACK_URL = "sign-in-callback"
OIDC_RP_SIGN_ALGO = "RS256"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 10
if SIGN_IN_ISSUER:
    OIDC_RP_CLIENT_ID = environment.required("PUBSHELF_OIDC_CLIENT_ID", "PUBSHELF_OIDC_ISSUER")
    OIDC_RP_CLIENT_SECRET = environment.required("PUBSHELF_OIDC_CLIENT_SECRET", "PUBSHELF_OIDC_ISSUER")
    AUTHENTICATION_BACKENDS.append("catalog.views.members.sign_in.Backend")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [DATA_DIR / "templates", _ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

_lock_seconds = environment.number("PUBSHELF_LOCK_SECONDS", 20)
DATABASES = {"default": environment.database("DATABASE_URL", DATA_DIR / "catalogue.sqlite3", _lock_seconds)}

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # Visitors' responses: see catalog.operations.response_cache.
    "pages": {
        "BACKEND": "catalog.operations.response_files.PageCache",
        "LOCATION": DATA_DIR / "cache" / "pages",
        "TIMEOUT": 24 * 60 * 60,
        "OPTIONS": {"MAX_ENTRIES": 500},
    },
    "lists": {
        "BACKEND": "catalog.operations.response_files.ListCache",
        "LOCATION": DATA_DIR / "cache" / "lists",
        "TIMEOUT": 24 * 60 * 60,
        "OPTIONS": {"MAX_ENTRIES": 16},
    },
}

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

SPARQL_ENABLED = environment.switch("PUBSHELF_SPARQL", "on")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Pubshelf",
    "DESCRIPTION": "The public papers, authors and venues of this catalogue. Read-only, with no key, from any origin.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SERVERS": [{"url": _prefix or "/"}],
}

STATIC_URL = f"{_prefix}/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": {
        "BACKEND": environment.text("PUBSHELF_STORAGE", "django.core.files.storage.FileSystemStorage"),
        "OPTIONS": environment.json_object("PUBSHELF_STORAGE_OPTIONS"),
    },
    "staticfiles": {"BACKEND": "catalog.operations.static.VersionedStorage"},
}

MAX_UPLOAD_BYTES = MAX_UPLOADED_BYTES + FORM_BYTES
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_IMPORT_BYTES + FORM_BYTES  # Pasted text is an import too.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000  # A physics paper's form has thousands of authors.

_mail = environment.mail_url("PUBSHELF_MAIL_URL")
EMAIL_HOST = _mail.hostname or ""  # Empty where mail is not configured.
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+starttls", _mail.scheme == "smtps"
EMAIL_PORT = _mail.port or (587 if EMAIL_USE_TLS else 465 if EMAIL_USE_SSL else 25)
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = environment.sender("PUBSHELF_MAIL_FROM", f"pubshelf@{_base.hostname or 'localhost'}")
# OAI-PMH must name an address, and one with a dot in its domain.
_oai_email = parseaddr(environment.sender("PUBSHELF_OAI_EMAIL", DEFAULT_FROM_EMAIL))[1]
OAI_EMAIL = _oai_email if "." in _oai_email.partition("@")[2] else f"{_oai_email}.invalid"

_service_urls = {
    "doi_url": "PUBSHELF_DOI_URL",
    "arxiv_url": "PUBSHELF_ARXIV_URL",
    "orcid_url": "PUBSHELF_ORCID_URL",
    "crossref_url": "PUBSHELF_CROSSREF_URL",
    "openalex_url": "PUBSHELF_OPENALEX_URL",
    "zotero_url": "PUBSHELF_ZOTERO_URL",
    "dblp_sparql_url": "PUBSHELF_DBLP_SPARQL_URL",
    "dblp_url": "PUBSHELF_DBLP_URL",
    "proxy_url": "PUBSHELF_OUTGOING_PROXY",
}
# The fields of catalog.services.contract.ServiceSettings, which has the defaults.
SERVICES: dict[str, Any] = {
    "contact": environment.text("PUBSHELF_CONTACT_EMAIL"),
    "openalex_key": environment.key("PUBSHELF_OPENALEX_KEY"),
    "intranet_hosts": tuple(environment.words("PUBSHELF_INTRANET_HOSTS")),
    **{key: url for key, name in _service_urls.items() if (url := environment.url(name, "https", "http").geturl())},
}

TIME_ZONE = environment.time_zone("PUBSHELF_TIME_ZONE")
ENGLISH = "en-gb"  # Pubshelf's own texts are written in it.
LANGUAGE_CODE = environment.language("PUBSHELF_LANGUAGE", ENGLISH)
# Each by the code that its paths start with.
FURTHER_LANGUAGES = {
    code: ENGLISH if code == "en" else code
    for code in environment.further_languages("PUBSHELF_LANGUAGES", LANGUAGE_CODE)
}
# Looking for translations that are not there takes a tenth of a page's time.
USE_I18N = LANGUAGE_CODE != ENGLISH or bool(FURTHER_LANGUAGES)
LOCALE_PATHS = [DATA_DIR / "locale", _ASSETS / "locale"]
FORMS_URLFIELD_ASSUME_HTTPS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed", "level": "WARNING"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # What these complain of is in the import's report.
        "bibtexparser": {"level": "CRITICAL"},
        "rdflib": {"level": "CRITICAL"},
        # Neither a visitor's wrong URL nor a short queue is a fault.
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}
