"""The site's languages, and where a page is in each. The first has no prefix, and each further one has its own."""

import gettext
import logging
from typing import NamedTuple

from django.conf import settings
from django.urls import ResolverMatch, reverse
from django.urls.resolvers import LocalePrefixPattern
from django.utils import translation

logger = logging.getLogger(__name__)


class LanguagePrefix(LocalePrefixPattern):
    """The start of a URL in the active language. Unlike Django's own, it is empty for all but a further language."""

    @property
    def language_prefix(self) -> str:
        return prefix_of(translation.get_language() or "")


class Version(NamedTuple):
    """A page in one language."""

    language: str
    url: str

    @property
    def code(self) -> str:
        """The language as `hreflang` names it. The English pages are not for Britain alone."""
        return "en" if self.language == settings.ENGLISH else self.language

    @property
    def name(self) -> str:
        """The language's name in that language."""
        name = str(translation.get_language_info(self.code)["name_local"])
        return name[:1].upper() + name[1:]

    @property
    def is_active(self) -> bool:
        return self.language == translation.get_language()


def site_languages() -> list[str]:
    return [settings.LANGUAGE_CODE, *settings.FURTHER_LANGUAGES.values()]


def prefix_of(language: str) -> str:
    return next((f"{code}/" for code, further in settings.FURTHER_LANGUAGES.items() if further == language), "")


def language_of(path: str) -> str:
    """Return the language of a path below the base URL. The admin has only one."""
    start = path.removeprefix("/").partition("/")[0]
    return str(settings.ENGLISH if start == "admin" else settings.FURTHER_LANGUAGES.get(start, settings.LANGUAGE_CODE))


def root_of(language: str) -> str:
    """Return the path of the list of papers in a language, with which those of all its pages start."""
    with translation.override(language):
        return reverse("papers")


def in_first_language(path: str) -> str:
    """Return where the page that has this path in the active language is in the site's first."""
    if not settings.FURTHER_LANGUAGES:
        return path
    return root_of(settings.LANGUAGE_CODE) + path.removeprefix(reverse("papers"))


def versions_of(match: ResolverMatch | None, query: str) -> list[Version]:
    """Return a view's page in each language, or nothing if the site has one. An unknown page leads to each list."""
    if not settings.FURTHER_LANGUAGES:
        return []
    if match is None or not match.url_name:
        return [Version(language, root_of(language)) for language in site_languages()]
    versions = []
    for language in site_languages():
        with translation.override(language):
            path = reverse(match.view_name, args=match.args, kwargs=match.kwargs)
        versions.append(Version(language, f"{path}?{query}" if query else path))
    return versions


def warn_of_missing_translations() -> None:
    """Log each of the site's languages for which neither Pubshelf nor the data folder has a translation."""
    for language in site_languages():
        locale = translation.to_locale(language)
        is_missing = not any(gettext.find("django", folder, [locale]) for folder in settings.LOCALE_PATHS)
        if is_missing and language.partition("-")[0] != "en":
            path = settings.DATA_DIR / "locale" / locale / "LC_MESSAGES" / "django.mo"
            logger.warning("Pubshelf has no translation into “%s”. Put one at %s.", language, path)
