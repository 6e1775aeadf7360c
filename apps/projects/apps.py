from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class ProjectsConfig(AppConfig):
    name = "apps.projects"

    def ready(self) -> None:
        user_logged_in.connect(welcome)


def welcome(user: Any, **_: Any) -> None:
    """A first login finds the demo song."""
    from apps.projects.creation import create
    from apps.projects.demo import demo_song
    from apps.projects.writing import Author

    if type(user).objects.filter(id=user.id, welcomed=False).update(welcomed=True):
        create(Author(user), demo_song())
