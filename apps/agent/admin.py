from django.contrib import admin

from apps.agent.models import Decision, Model, Preferences, Provider, Rule, Schedule, Spend
from apps.core.admin import KeyedAdmin, LogAdmin


class ModelInline(admin.TabularInline):
    model, extra = Model, 0


admin.site.register(
    Provider, KeyedAdmin, list_display=["name", "kind", "url", "shared", "monthly_cap"], inlines=[ModelInline]
)
admin.site.register(Preferences, list_display=["user", "level", "model", "rounds"])
admin.site.register(Rule, list_display=["user", "effect", "tool", "subject", "for_everyone"], list_filter=["effect"])
admin.site.register(Schedule, list_display=["user", "cron", "prompt", "enabled", "due"])
admin.site.register(
    Decision, LogAdmin, list_display=["created", "user", "tool", "subject", "verdict", "by"], list_filter=["verdict"]
)
admin.site.register(
    Spend, LogAdmin, list_display=["created", "user", "provider", "model", "tokens", "cost"], list_filter=["user"]
)
