from django.urls import include, path

from catalog.admin.site import admin_site

urlpatterns = [
    path("", include("catalog.views.urls")),
    path("admin/", admin_site.urls),
    path("api/v1/", include("catalog.api.urls")),
]

handler400 = "catalog.views.refusals.bad_request"
handler500 = "catalog.views.refusals.server_error"
