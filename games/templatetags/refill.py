from django import template

from accounts.models import User
from games.actions import chips

register = template.Library()


@register.simple_tag
def refill_for(user: User) -> chips.RefillStatus:
    return chips.refill_status(user)
