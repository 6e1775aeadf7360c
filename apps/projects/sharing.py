"""Who has a project besides its owner. Whoever loses it, or the right to edit it, is stopped at once."""

from typing import Any

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from apps.accounts import access
from apps.accounts.models import User
from apps.core import live
from apps.projects import assets, store
from apps.projects.models import Change, Project, ProjectRole


@transaction.atomic
def share(project: Project, user: User, role: str | None) -> None:
    """No role takes the project away."""
    project = store.lock(project)
    before = project.role_of(user)
    if role:
        project.shares.update_or_create(user=user, defaults={"role": role})
    else:
        project.shares.filter(user=user).delete()
    live.tell(project, {"type": "shares"})
    live.recheck(project)
    if before and role not in (before, ProjectRole.EDITOR):
        transaction.on_commit(lambda: access.withdraw(user, project.id))  # a turn locks its chat before the project


def discard(project: Project, user: User) -> None:
    """Its owner can restore it."""
    project.check_owner(user)
    Project.objects.filter(id=project.id).update(deleted=True)
    live.recheck(project)
    for each in project.shares.select_related("user"):
        access.withdraw(each.user, project.id)


def bequeath(user: User, **_: Any) -> None:
    """A removed member's shared projects pass to their first editor, or else their first viewer."""
    for project in user.projects.filter(deleted=False):
        if heir := project.shares.order_by("role", "id").first():
            for asset in project.assets.all():
                project.assets.add(assets.give(asset, heir.user))
            Project.objects.filter(id=project.id).update(owner=heir.user)
            heir.delete()


def stored_bytes(user: User) -> int:
    """A project counts against its owner: its files, and its history, which holds every note that it ever had."""
    history = Change.objects.filter(project__owner=user).aggregate(size=Sum(Length("patch"), default=0))
    return history["size"] + user.assets.aggregate(size=Sum("size", default=0))["size"]
