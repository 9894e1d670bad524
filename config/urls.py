from django.contrib import admin
from django.urls import include, path

from config import health

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("health", health.health),
]
