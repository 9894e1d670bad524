from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.migrations.recorder import MigrationRecorder

from games.apps import seed_defaults
from games.models import Variant
from tests.games.admin.pages import make_moderator


def test_a_site_gets_its_first_variants_only_once_it_is_fully_migrated(db):
    Variant.objects.all().delete()
    with transaction.atomic():
        MigrationRecorder.Migration.objects.filter(app="games").delete()
        seed_defaults()
        assert not Variant.objects.exists()
        transaction.set_rollback(True)
    seed_defaults()
    assert Variant.objects.count() == 7


def test_the_moderators_are_made_before_django_makes_the_permissions(db):
    Group.objects.all().delete()
    Permission.objects.all().delete()
    seed_defaults()
    assert make_moderator().has_perms(["accounts.ban_user", "games.hide_message"])
