from django.db import migrations, models

# Else each would be claimed again and again from its old deadline, a day, until its new one.
A_WEEK_TO_BEGIN = """
    UPDATE games_table SET due_at = to_timestamp((state::jsonb ->> 'touched')::float) + '168 hours'
    WHERE status = 'waiting'
        AND state::jsonb ->> 'started' IS DISTINCT FROM 'true'
        AND due_at > to_timestamp((state::jsonb ->> 'touched')::float) + '1 hour'
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0003_house_rules")]

    operations = [
        migrations.AddField(
            model_name="table",
            name="has_room",
            field=models.BooleanField(db_default=True, editable=False),
        ),
        migrations.RunSQL(A_WEEK_TO_BEGIN, migrations.RunSQL.noop),
    ]
