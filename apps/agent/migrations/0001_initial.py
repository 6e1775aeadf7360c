import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Model",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "window",
                    models.PositiveIntegerField(
                        default=128000, help_text="Tokens", validators=[django.core.validators.MinValueValidator(2000)]
                    ),
                ),
                (
                    "max_tokens",
                    models.PositiveIntegerField(
                        blank=True, help_text="In one reply. Empty for the usual limit", null=True
                    ),
                ),
                ("sees_images", models.BooleanField(default=False)),
                (
                    "input_price",
                    models.FloatField(
                        blank=True,
                        help_text="For a million tokens",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "cached_price",
                    models.FloatField(
                        blank=True,
                        help_text="For a million tokens read from the cache. Empty for the input price",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "output_price",
                    models.FloatField(
                        blank=True,
                        help_text="For a million tokens",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Provider",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(blank=True, max_length=500, verbose_name="address")),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "preset",
                    models.CharField(
                        choices=[
                            ("openai", "OpenAI"),
                            ("anthropic", "Anthropic"),
                            ("deepseek", "DeepSeek"),
                            ("qwen", "Qwen"),
                            ("kimi", "Kimi"),
                            ("glm", "GLM"),
                            ("gemini", "Gemini"),
                            ("openrouter", "OpenRouter"),
                            ("ollama", "Ollama"),
                            ("llama.cpp", "llama.cpp"),
                            ("other", "Other"),
                        ],
                        default="other",
                        max_length=20,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("openai", "OpenAI chat completions"),
                            ("responses", "OpenAI Responses"),
                            ("anthropic", "Anthropic Messages"),
                        ],
                        default="openai",
                        max_length=20,
                    ),
                ),
                ("shared", models.BooleanField(default=False, help_text="Members may use it")),
                (
                    "monthly_cap",
                    models.FloatField(
                        blank=True,
                        help_text="What each member may spend in a calendar month. Empty for no limit",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Chat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.JSONField(blank=True, null=True)),
                ("channel", models.CharField(default="web", max_length=100)),
                ("unattended", models.BooleanField(default=False)),
                ("title", models.CharField(blank=True, max_length=200)),
                (
                    "mode",
                    models.CharField(
                        choices=[("chat", "Chat"), ("plan", "Plan"), ("agent", "Agent")], default="agent", max_length=8
                    ),
                ),
                (
                    "thinking",
                    models.CharField(
                        choices=[
                            ("usual", "The model's own"),
                            ("off", "Off"),
                            ("low", "Low"),
                            ("medium", "Medium"),
                            ("high", "High"),
                        ],
                        default="usual",
                        max_length=8,
                    ),
                ),
                ("goal", models.TextField(blank=True)),
                ("todos", models.JSONField(blank=True, default=list)),
                ("approved", models.JSONField(blank=True, default=list)),
                ("state", models.JSONField(blank=True, default=dict)),
                ("calibration", models.FloatField(default=1)),
                ("context_share", models.FloatField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                ("cost", models.FloatField(default=0)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("updated", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chats", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="agents",
                        to="agent.chat",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="agent.model",
                    ),
                ),
            ],
            options={
                "ordering": ["-updated"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chat", models.PositiveIntegerField(null=True)),
                ("tool", models.CharField(max_length=200)),
                ("subject", models.TextField(blank=True)),
                ("verdict", models.CharField(max_length=16)),
                ("by", models.CharField(max_length=16)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Output",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("handle", models.CharField(max_length=16)),
                ("text", models.TextField()),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outputs", to="agent.chat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "level",
                    models.CharField(
                        choices=[("ask", "Ask"), ("auto", "Auto"), ("yolo", "Yolo")], default="ask", max_length=8
                    ),
                ),
                (
                    "thinking",
                    models.CharField(
                        choices=[
                            ("usual", "The model's own"),
                            ("off", "Off"),
                            ("low", "Low"),
                            ("medium", "Medium"),
                            ("high", "High"),
                        ],
                        default="usual",
                        max_length=8,
                    ),
                ),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                    ),
                ),
                (
                    "rounds",
                    models.PositiveIntegerField(
                        default=50,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                ("tokens", models.PositiveIntegerField(blank=True, help_text="For one turn", null=True)),
                (
                    "cost",
                    models.FloatField(
                        blank=True,
                        help_text="For one turn",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "minutes",
                    models.FloatField(
                        blank=True,
                        help_text="For one turn",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="agent.model",
                    ),
                ),
                (
                    "transcriber",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="agent.model",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "preferences",
            },
        ),
        migrations.AddField(
            model_name="model",
            name="provider",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="offered", to="agent.provider"
            ),
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "effect",
                    models.CharField(choices=[("allow", "Allow"), ("ask", "Ask"), ("deny", "Deny")], max_length=8),
                ),
                ("tool", models.CharField(help_text="A name, or a pattern such as midi_*", max_length=200)),
                (
                    "subject",
                    models.CharField(blank=True, help_text="A pattern for its path, command or domain", max_length=500),
                ),
                ("for_everyone", models.BooleanField(default=False)),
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
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prompt", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("asking", "Asking"),
                            ("waiting", "Waiting"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                        ],
                        db_index=True,
                        default="active",
                        max_length=16,
                    ),
                ),
                ("only_compacts", models.BooleanField(default=False)),
                ("reported", models.BooleanField(default=False)),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("held_until", models.DateTimeField()),
                ("rounds", models.PositiveIntegerField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                ("cost", models.FloatField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="agent.chat"
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="agent.run",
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
                        choices=[
                            ("user", "User"),
                            ("assistant", "Assistant"),
                            ("notice", "Notice"),
                            ("info", "Info"),
                            ("summary", "Summary"),
                        ],
                        max_length=16,
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=200)),
                ("text", models.TextField(blank=True)),
                ("thinking", models.TextField(blank=True)),
                ("context", models.TextField(blank=True)),
                ("files", models.JSONField(blank=True, default=list)),
                ("images", models.JSONField(blank=True, default=list)),
                ("calls", models.JSONField(blank=True, default=list)),
                ("covers", models.PositiveBigIntegerField(default=0)),
                ("complete", models.BooleanField(default=True)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("trouble", models.TextField(blank=True)),
                ("set_aside", models.BooleanField(default=False)),
                ("made_by", models.TextField(blank=True)),
                ("opaque", models.JSONField(blank=True, null=True)),
                ("usage", models.JSONField(blank=True, default=dict)),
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
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="agent.run",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prompt", models.TextField(max_length=8000)),
                ("cron", models.CharField(help_text="Minute, hour, day, month, weekday", max_length=100)),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                ("project", models.PositiveIntegerField(blank=True, null=True)),
                ("enabled", models.BooleanField(default=True)),
                ("due", models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False)),
                ("last_chat", models.PositiveIntegerField(blank=True, editable=False, null=True)),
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
            name="Service",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "job",
                    models.CharField(
                        choices=[("embedding", "Embedding"), ("hearing", "Hearing"), ("speaking", "Speaking")],
                        max_length=16,
                        unique=True,
                    ),
                ),
                ("model", models.CharField(blank=True, help_text="Empty for the usual one", max_length=500)),
                ("voice", models.CharField(blank=True, max_length=100)),
                (
                    "provider",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agent.provider",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Spend",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=200)),
                ("tokens", models.PositiveIntegerField()),
                ("cost", models.FloatField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "provider",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="spends",
                        to="agent.provider",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="model",
            constraint=models.UniqueConstraint(fields=("provider", "name"), name="one_model_per_name"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ("active", "asking", "waiting"))),
                fields=("chat",),
                name="one_run_at_a_time",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["chat", "revision"], name="agent_messa_chat_id_815a9c_idx"),
        ),
        migrations.AddIndex(
            model_name="spend",
            index=models.Index(fields=["user", "created"], name="agent_spend_user_id_f5d47d_idx"),
        ),
    ]
