import secrets

from django.db import models
from django.utils.translation import gettext


def new_token() -> str:
    return secrets.token_hex(16)


class FirstAdminLink(models.Model):
    """The link that makes an admin. Its one row is deleted as soon as the site has one."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    token = models.CharField(default=new_token)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return gettext("The link that makes the first admin")
