from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path
from django.views import defaults
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from config import health, script_catalog
from config.manifest import manifest
from config.middleware.errors import with_connection_released
from config.not_found import not_found
from config.server_error import server_error

# The admin's own login form would skip allauth's rate limits.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

handler400 = with_connection_released(defaults.bad_request)
handler403 = with_connection_released(defaults.permission_denied)
handler404 = with_connection_released(not_found)
handler500 = server_error  # Its pages are drawn with no request, so they need no connection.

urlpatterns = [
    path("", include("games.urls")),
    path("", include("clubs.urls")),
    path("accounts/", include("accounts.urls")),
    path("api/v1/", include("api.urls")),
    path("admin/", admin.site.urls),
    path("health", health.health),
    path("manifest.json", manifest, name="manifest"),
    path("catalog.js", script_catalog.serve, name="javascript_catalog"),
    path("language/", require_POST(set_language), name="set_language"),
]
