from django.urls import URLResolver, include, path

from catalog.admin.site import admin_site
from catalog.api.documentation import documentation
from catalog.browsing.languages import LanguagePrefix
from catalog.views import urls as site
from catalog.views.members import urls as members

urlpatterns = [
    URLResolver(
        LanguagePrefix(),
        [*site.urlpatterns, path("me/", include(members)), path("api/v1/", documentation, name="api-docs")],
    ),
    *site.untranslated_patterns,
    *members.untranslated_patterns,
    path("admin/", admin_site.urls),
    path("api/v1/", include("catalog.api.urls")),
]

handler400 = "catalog.views.refusals.bad_request"
handler500 = "catalog.views.refusals.server_error"
