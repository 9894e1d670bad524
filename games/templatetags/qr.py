import segno
from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def qr_code(link: str) -> SafeString:
    """As an SVG that fills its box. It holds only paths, and none of the link's text."""
    return mark_safe(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", border=3))
