"""What a phone needs to add the site to its home screen."""

from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control

from accounts.models import SiteSettings

NIGHT = "#111614"  # As in base.css.


@cache_control(max_age=60 * 60)
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {
            "src": static(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    fields = {
        "name": SiteSettings.load().name,
        "start_url": reverse("lobby"),
        "display": "standalone",
        "background_color": NIGHT,
        "theme_color": NIGHT,
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")
