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
            name="Provider",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("openai", "OpenAI-compatible (chat completions)"),
                            ("anthropic", "Anthropic (messages)"),
                        ],
                        default="openai",
                        max_length=20,
                    ),
                ),
                (
                    "base_url",
                    models.CharField(
                        blank=True,
                        help_text="Empty for OpenAI's or Anthropic's own",
                        max_length=500,
                        verbose_name="base URL",
                    ),
                ),
                ("model", models.CharField(max_length=200)),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                (
                    "max_tokens",
                    models.PositiveIntegerField(
                        blank=True, help_text="In one reply. Empty for the usual limit", null=True
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                (
                    "order",
                    models.IntegerField(default=0, help_text="The enabled provider with the lowest number answers"),
                ),
            ],
            options={
                "ordering": ["order", "id"],
            },
        ),
        migrations.CreateModel(
            name="Chat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(blank=True, max_length=200)),
                ("state", models.JSONField(default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("updated", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chats", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-updated"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prompt", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("done", "Done"), ("failed", "Failed"), ("stopped", "Stopped")],
                        db_index=True,
                        default="active",
                        max_length=16,
                    ),
                ),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("held_until", models.DateTimeField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="agent.chat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                (
                    "role",
                    models.CharField(
                        choices=[("user", "User"), ("assistant", "Assistant"), ("notice", "Notice")], max_length=16
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=200)),
                ("text", models.TextField(blank=True)),
                ("thinking", models.TextField(blank=True)),
                ("context", models.TextField(blank=True)),
                ("calls", models.JSONField(default=list)),
                ("complete", models.BooleanField(default=True)),
                ("made_by", models.TextField(blank=True)),
                ("opaque", models.JSONField(blank=True, null=True)),
                ("usage", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="agent.chat",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="messages", to="agent.run"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "active")), fields=("chat",), name="one_run_at_a_time"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["chat", "revision"], name="agent_messa_chat_id_815a9c_idx"),
        ),
    ]
