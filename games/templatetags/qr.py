import segno
from django import template
from django.utils.safestring import mark_safe

register = template.Library()


@register.inclusion_tag("games/qr_code.html")
def qr_code(link: str) -> dict[str, str]:
    """As an SVG that fills its box. It holds only paths, and none of the link's text."""
    return {"svg": mark_safe(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", border=3))}
