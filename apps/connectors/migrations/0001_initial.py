import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agent", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Adapter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("digest", models.CharField(blank=True, editable=False, max_length=64)),
                ("enabled", models.BooleanField(default=True)),
                ("wake_words", models.CharField(blank=True, max_length=2000)),
                ("groups", models.CharField(blank=True, help_text="Empty for any group", max_length=2000)),
                ("senders", models.CharField(blank=True, help_text="Empty for any linked sender", max_length=2000)),
                (
                    "files_url",
                    models.CharField(
                        blank=True, help_text="If the client serves files at a private address", max_length=500
                    ),
                ),
                ("account", models.CharField(blank=True, editable=False, max_length=32)),
                ("seen", models.DateTimeField(editable=False, null=True)),
                ("has_left", models.BooleanField(default=True, editable=False)),
                ("trouble", models.TextField(blank=True, editable=False)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="LinkCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("expires", models.DateTimeField()),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sender",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=32)),
                (
                    "adapter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="linked", to="connectors.adapter"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("group", models.CharField(blank=True, max_length=32)),
                ("is_owed", models.BooleanField(default=False)),
                ("told", models.PositiveBigIntegerField(default=0)),
                ("asked", models.CharField(blank=True, max_length=200)),
                ("has_edits", models.BooleanField(default=False)),
                ("quoting", models.CharField(blank=True, max_length=32)),
                (
                    "chat",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="agent.chat"),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="threads", to="connectors.sender"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="sender",
            constraint=models.UniqueConstraint(fields=("adapter", "number"), name="one_user_per_number"),
        ),
        migrations.AddConstraint(
            model_name="thread",
            constraint=models.UniqueConstraint(fields=("sender", "group"), name="one_thread_per_place"),
        ),
    ]
