import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import ParseError
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request

from catalog.publishing.site_url import absolute_url


class Paging(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500
    page_query_description: Any = _("The number of a page of the list.")
    page_size_query_description: Any = _("How many results a page has.")

    def get_page_number(self, request: Request, paginator: Any) -> int:
        return _number(request, "page", 1, 10**9)

    def get_page_size(self, request: Request) -> int:
        return _number(request, "page_size", self.page_size, self.max_page_size)

    def get_next_link(self) -> str | None:
        return _public(super().get_next_link())

    def get_previous_link(self) -> str | None:
        return _public(super().get_previous_link())

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        page, size = super().get_schema_operation_parameters(view)
        page["schema"] |= {"minimum": 1, "maximum": 10**9, "default": 1}
        size["schema"] |= {"minimum": 1, "maximum": self.max_page_size, "default": self.page_size}
        return [page, size]


def _public(link: str | None) -> str | None:
    """Return the link under the site's public URL. Behind a proxy, the request's host may be an internal one."""
    if not (link and settings.BASE_URL):
        return link
    return absolute_url(urlsplit(link)._replace(scheme="", netloc="").geturl())


def _number(request: Request, name: str, default: int, most: int) -> int:
    """Return a parameter's number, or raise ParseError. DRF would pass over a bad value in silence."""
    text = request.query_params.get(name, str(default))
    if not re.fullmatch(r"[0-9]{1,10}", text) or not 1 <= int(text) <= most:
        raise ParseError(f"{name}: write a number from 1 to {most}.")
    return int(text)
