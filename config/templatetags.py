"""Built into every template, so that no form that posts can lack an idempotency key."""

from secrets import token_urlsafe

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from config.middleware.idempotency import KEY_FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Django's own tag, and a key that is new each time the form is drawn."""
    field = '{}<input type="hidden" name="{}" value="{}">'
    return format_html(field, CsrfTokenNode().render(context), KEY_FIELD, token_urlsafe(16))
