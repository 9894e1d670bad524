from django.urls import include, path

from clubs.views import (
    club,
    evenings,
    joining,
    members,
    new_tournament,
    seasons,
    tournament,
    tournament_commands,
)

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

in_a_tournament = [
    path("", tournament.tournament, name="tournament"),
    path("remove/", tournament_commands.remove, name="tournament_remove"),
    *(
        path(f"{name}/", tournament_commands.send, {"command_of": each}, name=f"tournament_{name}")
        for name, each in tournament_commands.PLAIN.items()
    ),
]

urlpatterns = [
    path("tournaments/new/", new_tournament.new_tournament, name="new_tournament"),
    path("tournaments/<code:code>/", include(in_a_tournament)),
    path("screens/<code:code>/", tournament.screen, name="tournament_screen"),
    path("join/<code:token>/", joining.join, name="join_club"),
    path("clubs/", club.your_clubs, name="clubs"),
    path("clubs/<code:code>/", include(in_a_club)),
]
