from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        post_migrate.connect(furnish, sender=self)


def furnish(apps: Any = None, **kwargs: Any) -> None:
    """Give a new site its first rows. A data migration's would not outlive a flush."""
    from games.models.first_variants import make_first_variants
    from games.models.moderators import make_moderators

    make_first_variants(apps)
    make_moderators(apps)
