from django.urls import include, path

from accounts import views

urlpatterns = [
    path("first-admin/<str:token>/", views.first_admin, name="first_admin"),
    path("", include("allauth.urls")),
]
