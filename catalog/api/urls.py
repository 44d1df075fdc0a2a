from django.urls import URLPattern, path, re_path
from drf_spectacular.views import SpectacularAPIView

from catalog.views.endpoints import any_origin

from . import views


def _routes(plural: str, viewset: type[views.PublicViewSet]) -> list[URLPattern]:
    return [
        path(f"{plural}/", any_origin(viewset.as_view({"get": "list"})), name=f"api-{plural}"),
        # Any text, so that a malformed slug gets its 404 in JSON too.
        re_path(
            rf"^{plural}/(?P<slug>[\s\S]+)/$",
            any_origin(viewset.as_view({"get": "retrieve"})),
            name=f"api-{plural[:-1]}",
        ),
    ]


urlpatterns = [
    path("schema/", any_origin(SpectacularAPIView.as_view()), name="api-schema"),
    *_routes("papers", views.Papers),
    *_routes("authors", views.Authors),
    *_routes("venues", views.Venues),
]
