from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0002_chat_index_and_last_heard")]

    operations = [
        migrations.AddField(
            model_name="table",
            name="has_room",
            field=models.BooleanField(db_default=True, editable=False),
        ),
    ]
