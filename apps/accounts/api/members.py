"""The owner's say over the other accounts."""

from datetime import datetime
from typing import Annotated

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from ninja import Router, Schema
from pydantic import Field

from apps.accounts import access, links, quotas
from apps.accounts.auth import Request, check_owner
from apps.accounts.models import User
from apps.core import crud
from apps.core.text import Count
from apps.music.records import Name

router = Router()
AtOnce = Annotated[int, Field(ge=1, le=100)]


class Invitation(Schema):
    username: Name


class Terms(Schema):
    is_active: bool
    storage_mb: Count
    most_runs: AtOnce
    most_jobs: AtOnce


class MemberOut(Terms):
    id: int
    username: str
    last_login: datetime | None
    has_password: bool
    used_mb: float

    @staticmethod
    def resolve_has_password(user: User) -> bool:
        return user.has_usable_password()

    @staticmethod
    def resolve_used_mb(user: User) -> float:
        return quotas.storage_used(user) / 2**20


@router.get("", response=list[MemberOut])
def list_members(request: Request) -> QuerySet[User]:
    check_owner(request.auth)
    return User.objects.filter(is_superuser=False).order_by("username")


@router.post("", response=str)
def invite(request: Request, body: Invitation) -> str:
    """The one-time link to pass on."""
    check_owner(request.auth)
    (user := User()).set_unusable_password()
    crud.save(user, Invitation(username=body.username.strip()))
    return _link(request, user)


@router.put("/{int:member_id}", response=MemberOut)
@transaction.atomic
def change_member(request: Request, member_id: int, body: Terms) -> User:
    crud.save(user := crud.find(list_members(request), member_id), body)
    if not user.is_active:
        access.disable(user)
    return user


@router.post("/{int:member_id}/reset", response=str)
@transaction.atomic
def reset_password(request: Request, member_id: int) -> str:
    """Ends the member's password, logins and tokens, and gives a one-time link to choose a new password."""
    (user := crud.find(list_members(request), member_id)).set_unusable_password()
    user.save(update_fields=["password"])
    user.logins.all().delete()
    user.tokens.all().delete()
    return _link(request, user)


@router.delete("/{int:member_id}", response={204: None})
def remove_member(request: Request, member_id: int) -> None:
    """With all that is theirs alone. A project that they shared passes to one of those who had it."""
    access.remove(crud.find(list_members(request), member_id))


def _link(request: Request, user: User) -> str:
    return links.to_set_up(user, settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))
