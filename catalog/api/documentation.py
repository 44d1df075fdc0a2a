"""The API's page for people, made from its OpenAPI schema so that the two cannot differ."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from catalog.browsing.languages import in_first_language
from catalog.publishing.site_url import absolute_url

Schema = dict[str, Any]
_OBJECTS = ("Paper", "Name", "Tag", "Link", "File", "Author", "Venue")


@dataclass(frozen=True, slots=True)
class DocumentedField:
    name: str
    type: str
    description: str
    values: list[str]


@require_safe
def documentation(request: HttpRequest) -> HttpResponse:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    components = schema["components"]["schemas"]
    operations = {path.rpartition("/api/v1/")[2]: methods["get"] for path, methods in schema["paths"].items()}
    root = in_first_language(reverse("api-docs"))  # Unlike this page, the JSON has one address.
    context = {
        "root_path": root,
        "root": absolute_url(root, request),
        "operations": sorted(operations.items(), key=lambda pair: not pair[0].startswith("papers")),
        "parameters": [
            _documented_field(each["name"], each["schema"] | {"description": each.get("description", "")}, components)
            for each in operations["papers/"]["parameters"]
        ],
        "objects": {
            name: [
                _documented_field(field, about, components) for field, about in components[name]["properties"].items()
            ]
            for name in _OBJECTS
        },
    }
    return render(request, "publishing/api.html", context)


def _documented_field(name: str, about: Schema, components: Schema) -> DocumentedField:
    item = about.get("items", about)
    reference = item.get("allOf", [item])[0].get("$ref", "").rpartition("/")[2]
    target = components[reference] if reference else item
    kind = reference if reference in _OBJECTS else target["type"]
    kind = _("list of %(type)s") % {"type": kind} if "items" in about else kind
    kind = _("%(type)s or null") % {"type": kind} if about.get("nullable") else kind
    return DocumentedField(name, kind, about.get("description", ""), target.get("enum", []))
