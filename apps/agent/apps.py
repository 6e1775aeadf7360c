from django.apps import AppConfig


class AgentConfig(AppConfig):
    name = "apps.agent"

    def ready(self) -> None:
        from apps.accounts import access
        from apps.agent import turns

        access.lost.connect(turns.stop_all)
