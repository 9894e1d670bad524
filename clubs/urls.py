from django.urls import include, path

from clubs.views import club, evenings, joining, members, seasons

in_a_club = [
    path("", club.club, name="club"),
    path("name/", club.rename, name="rename_club"),
    path("link/", club.replace_link, name="replace_club_link"),
    path("members/", members.everybody, name="club_members"),
    path("members/<str:name>/", members.manage, name="club_member"),
    path("leave/", members.leave, name="leave_club"),
    path("evenings/", evenings.past, name="club_evenings"),
    path("evenings/next/", evenings.plan, name="plan_evening"),
    path("evenings/next.ics", evenings.calendar, name="club_calendar"),
    path("seasons/", seasons.season, name="season"),
    path("seasons/new/", seasons.start, name="new_season"),
    path("seasons/<int:number>/", seasons.season, name="season"),
    path("seasons/<int:number>/name/", seasons.rename, name="rename_season"),
    path("seasons/<int:number>.csv", seasons.csv, name="season_csv"),
]

urlpatterns = [
    path("join/<code:token>/", joining.join, name="join_club"),
    path("clubs/", club.your_clubs, name="clubs"),
    path("clubs/<code:code>/", include(in_a_club)),
]
