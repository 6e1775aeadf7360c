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
            name="WebSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                ("url", models.CharField(default="https://api.tavily.com", max_length=500, verbose_name="address")),
                (
                    "engine",
                    models.CharField(choices=[("ddgs", "Ddgs"), ("tavily", "Tavily")], default="ddgs", max_length=8),
                ),
                (
                    "private",
                    models.TextField(
                        blank=True, help_text="Private addresses that fetches and commands may reach, one a line"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "web settings",
            },
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("user", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
    ]
