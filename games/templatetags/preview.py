from django import template
from django.core.exceptions import DisallowedHost
from django.templatetags.static import static

from accounts.links import public_link

register = template.Library()


@register.inclusion_tag("preview.html", takes_context=True)
def preview(context: template.Context, title: str = "", text: str = "") -> dict[str, object]:
    """What a messenger shows of a link to this page. By default, the site itself."""
    try:
        image = public_link(context["request"], static("img/preview.png"))
    except (KeyError, DisallowedHost):  # An error page may have no request, or a bad one.
        return {}
    return {"site": context["site_settings"], "title": title, "text": text, "image": image}
