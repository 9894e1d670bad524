"""For the pages of `games`, whose views know nothing of tournaments."""

from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import Transfer, User
from clubs import tournament_lists
from clubs.models import Tournament

register = template.Library()

POOL_REASONS = (Transfer.Reason.ENTRY_FEE, Transfer.Reason.REFUND, Transfer.Reason.PRIZE)


@register.inclusion_tag("tournaments/in_lobby.html")
def tournaments_in_lobby(reader: User | AnonymousUser) -> dict[str, object]:
    own = tournament_lists.own_list(reader.pk)
    codes = {listing.code for listing in own}
    public = [listing for listing in tournament_lists.public_list() if listing.code not in codes]
    return {"own": own, "public": public}


@register.simple_tag
def tournament_of(transfer: Transfer, reader: User) -> Tournament | None:
    """The one whose prize pool it paid into or out of."""
    if transfer.reason not in POOL_REASONS:
        return None
    pools = Tournament.objects.visible_to(reader).only("code", "name")
    return pools.filter(wallet__in=[transfer.source_id, transfer.target_id]).first()


@register.inclusion_tag("tournaments/strip.html")
def tournament_strip(code: str, reader: User | AnonymousUser) -> dict[str, object]:
    """Empty for somebody who has only the link of a club's table."""
    visible = Tournament.objects.visible_to(reader).only("code", "name")
    return {"tournament": visible.filter(code=code).first()}
