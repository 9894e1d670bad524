from django.apps.registry import Apps
from django.db import migrations, models


def turn_off_on_an_upgraded_site(apps: Apps, schema_editor: object) -> None:
    # Permissions are made when a site's first `migrate` ends, so a new site has none yet.
    if apps.get_model("auth", "Permission").objects.exists():
        settings = apps.get_model("accounts", "SiteSettings")
        settings.objects.update_or_create(id=1, defaults={"guests": False})


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_look_alikes_and_lifted_bans"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="sitesettings",
            name="guests",
            field=models.BooleanField(
                db_default=False,
                default=True,
                help_text="Whoever may sign up can also play under a nickname, with no password. "
                "If you turn this off, today's guests play on.",
                verbose_name="allow guests",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="is_guest",
            field=models.BooleanField(
                db_default=False, default=False, editable=False, verbose_name="guest"
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("deleted_at", None), ("is_guest", True)),
                fields=["last_login"],
                name="guest_by_last_login",
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("is_guest", False),
                    models.Q(("is_staff", False), ("is_superuser", False)),
                    _connector="OR",
                ),
                name="no_guest_is_an_admin",
            ),
        ),
        migrations.RunPython(turn_off_on_an_upgraded_site, migrations.RunPython.noop),
    ]
