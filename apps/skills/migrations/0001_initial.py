import uuid

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Hidden",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("skill", "Skill"), ("agent", "Agent")], max_length=8)),
                ("name", models.CharField(max_length=64)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="McpServer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(blank=True, max_length=500, verbose_name="address")),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                (
                    "name",
                    models.CharField(
                        max_length=32,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*\\Z",
                                "Use letters and digits, with single - or _ between them.",
                            )
                        ],
                    ),
                ),
                (
                    "command",
                    models.TextField(
                        blank=True, help_text="With its arguments, quoted as in a shell. It is not sandboxed."
                    ),
                ),
                (
                    "auth",
                    models.CharField(
                        choices=[
                            ("bearer", "None, or a bearer token"),
                            ("oauth", "OAuth: authorization code"),
                            ("credentials", "OAuth: client credentials"),
                        ],
                        default="bearer",
                        max_length=16,
                    ),
                ),
                ("issuer", models.CharField(blank=True, max_length=500)),
                ("client_id", models.CharField(blank=True, max_length=500)),
                ("scopes", models.CharField(blank=True, max_length=500)),
                (
                    "seconds",
                    models.FloatField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("shared", models.BooleanField(default=False, help_text="Members use it with your keys")),
                ("sealed_variables", models.TextField(blank=True, editable=False)),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("listing", models.JSONField(blank=True, default=dict, editable=False)),
                ("listed", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("problem", models.TextField(blank=True, editable=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name": "MCP server",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=128)),
                ("sealed", models.TextField()),
                ("expires", models.FloatField(null=True)),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="grants", to="skills.mcpserver"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(choices=[("skill", "Skill"), ("agent", "Agent")], default="skill", max_length=8),
                ),
                ("source", models.TextField()),
                ("enabled", models.BooleanField(default=True)),
                ("shared", models.BooleanField(default=False, help_text="With every member")),
                ("name", models.CharField(editable=False, max_length=64)),
                ("changed", models.DateTimeField(auto_now=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="SkillFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="skills.skill"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="mcpserver",
            constraint=models.UniqueConstraint(fields=("user", "name"), name="one_server_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="grant",
            constraint=models.UniqueConstraint(fields=("server", "key"), name="one_grant_of_a_key"),
        ),
        migrations.AddConstraint(
            model_name="skill",
            constraint=models.UniqueConstraint(fields=("user", "kind", "name"), name="one_skill_of_a_name"),
        ),
    ]
