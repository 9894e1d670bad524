"""A club's members, what organisers do to one, and leaving."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.models import User
from clubs import overview
from clubs.actions import members
from clubs.models import Membership
from clubs.views.membership import club_page, members_only, organisers_only
from games.views.refusals import showing_refusal


@members_only
def everybody(request: HttpRequest, member: Membership) -> HttpResponse:
    found = overview.members(member.club, member.user_id)
    return club_page(request, member, "members", members=found)


@organisers_only
def manage(request: HttpRequest, member: Membership, name: str) -> HttpResponse:
    club, back = member.club, redirect("club_members", member.club.code)
    if not (other := club.memberships.filter(user=User.called(name)).first()):
        messages.warning(request, _("They are not a member of this club."))
        return back
    with showing_refusal(request):
        match request.POST.get("do"):
            case "appoint" | "dismiss" as do:
                members.set_organiser(club, member.user, other.user, do == "appoint")
                return back
            case "remove" if other != member:
                members.remove(club, member.user, other.user)
                messages.success(request, _("%(name)s is no longer a member.") % {"name": other})
                return back
    return club_page(request, member, "member", other=other)


@members_only
def leave(request: HttpRequest, member: Membership) -> HttpResponse:
    if request.method == "POST":
        members.leave(member.club, member.user)
        messages.success(request, _("You have left %(club)s.") % {"club": member.club})
        return redirect("clubs")
    return club_page(request, member, "leave", heir=members.heir(member.club, member.user))
