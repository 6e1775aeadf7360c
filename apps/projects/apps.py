from contextlib import suppress
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in

from apps.core.errors import FullError


class ProjectsConfig(AppConfig):
    name = "apps.projects"

    def ready(self) -> None:
        from apps.accounts import access, quotas
        from apps.projects import sharing

        user_logged_in.connect(welcome)
        access.leaving.connect(sharing.bequeath)
        quotas.MEASURES.append(sharing.stored_bytes)


def welcome(user: Any, **_: Any) -> None:
    """A first login finds the demo song."""
    from apps.projects.creation import create
    from apps.projects.demo import demo_song
    from apps.projects.writing import Author

    if type(user).objects.filter(id=user.id, welcomed=False).update(welcomed=True):
        with suppress(FullError):
            create(Author(user), demo_song())
