from django.apps import AppConfig
from django.db.models.signals import post_migrate

from apps.memory import keywords


class MemoryConfig(AppConfig):
    name = "apps.memory"

    def ready(self) -> None:
        post_migrate.connect(keywords.make_index, self)
