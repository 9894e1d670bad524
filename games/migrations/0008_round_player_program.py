from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_tournaments"),
    ]

    operations = [
        migrations.AddField(
            model_name="roundplayer",
            name="program",
            field=models.BooleanField(db_default=False, default=False, verbose_name="program"),
        ),
    ]
