from django.urls import include, path

from clubs.views import club, joining

in_a_club = [
    path("", club.club, name="club"),
]

urlpatterns = [
    path("join/<code:token>/", joining.join, name="join_club"),
    path("clubs/<code:code>/", include(in_a_club)),
]
