"""For the pages of `games`, whose views know nothing of tournaments."""

from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from clubs import tournament_lists
from clubs.models import Tournament
from games.history.statement import Line

register = template.Library()


@register.inclusion_tag("tournaments/in_lobby.html")
def tournaments_in_lobby(reader: User | AnonymousUser) -> dict[str, object]:
    own = tournament_lists.own_list(reader.pk)
    codes = {listing.code for listing in own}
    public = [listing for listing in tournament_lists.public_list() if listing.code not in codes]
    return {"own": own, "public": public}


@register.filter
def with_tournaments(lines: list[Line], reader: User) -> list[tuple[Line, Tournament | None]]:
    """Each line of a statement, and the one whose prize pool it paid into or out of."""
    visible = Tournament.objects.visible_to(reader).only("code", "name", "wallet")
    found = visible.filter(wallet__in=[line.other_wallet for line in lines])
    pools: dict[int | None, Tournament] = {each.wallet_id: each for each in found}
    return [(line, pools.get(line.other_wallet)) for line in lines]


@register.inclusion_tag("tournaments/strip.html")
def tournament_strip(code: str, reader: User | AnonymousUser) -> dict[str, object]:
    """Empty for somebody who has only the link of a club's table."""
    visible = Tournament.objects.visible_to(reader).only("code", "name")
    return {"tournament": visible.filter(code=code).first()}
