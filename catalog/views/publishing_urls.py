from django.conf import settings
from django.urls import path, re_path

from . import citations, exports, linked_data, sparql

_THING = r"(?P<kind>papers|authors|venues)/(?P<slug>[-a-zA-Z0-9_]+)\Z"

urlpatterns = [
    path("export.<slug:extension>", exports.export_list, name="export"),
    path("papers/<slug:slug>.<slug:extension>", exports.export_paper, name="paper-export"),
    path("papers/<slug:slug>/cite/", citations.cite, name="cite"),
    re_path(rf"^resource/{_THING}", linked_data.resource, name="resource"),
    re_path(rf"^data/{_THING}", linked_data.data, name="data"),
    re_path(rf"^page/{_THING}", linked_data.data_page, name="data-page"),
    path(".well-known/void", linked_data.void, name="void"),
]
if settings.SPARQL_ENABLED:
    urlpatterns.append(path("sparql", sparql.sparql, name="sparql"))
