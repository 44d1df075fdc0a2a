from django.urls import include, path

from catalog.admin.site import desk

urlpatterns = [
    path("", include("catalog.views.operations_urls")),
    path("admin/", desk.urls),
    path("api/v1/", include("catalog.api.urls")),
    path("", include("catalog.views.publishing_urls")),
    path("", include("catalog.views.page_urls")),
]

handler400 = "catalog.views.refusals.bad_request"
handler500 = "catalog.views.refusals.server_error"
