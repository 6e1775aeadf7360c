import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Host",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("is_builtin", models.BooleanField(default=False)),
                ("is_shared", models.BooleanField(default=False)),
                ("card", models.JSONField(default=dict)),
                ("folders", models.JSONField(default=list)),
                ("scanned", models.JSONField(default=dict)),
                ("allowed", models.ManyToManyField(related_name="allowed_hosts", to=settings.AUTH_USER_MODEL)),
                ("chosen_by", models.ManyToManyField(related_name="chosen_hosts", to=settings.AUTH_USER_MODEL)),
                (
                    "token",
                    models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, to="accounts.token"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hosts", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Listening",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("span", models.CharField(max_length=40)),
                ("report", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Take",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("track", models.IntegerField()),
                ("start", models.IntegerField()),
                ("loop", models.JSONField(null=True)),
                ("sides", models.CharField(max_length=8)),
                ("rate", models.IntegerField(default=48000)),
                ("received", models.BigIntegerField(default=0)),
                ("placed", models.BigIntegerField(default=0)),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrustedState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hash", models.CharField(max_length=64)),
                (
                    "host",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trusted",
                        to="playback.host",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="host",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_builtin", True)), fields=("is_builtin",), name="one_builtin_host"
            ),
        ),
        migrations.AddConstraint(
            model_name="listening",
            constraint=models.UniqueConstraint(fields=("project", "user", "span"), name="one_listening_per_span"),
        ),
        migrations.AddConstraint(
            model_name="trustedstate",
            constraint=models.UniqueConstraint(fields=("host", "hash"), name="one_trust_per_state"),
        ),
    ]
