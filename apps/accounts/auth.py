from collections.abc import Callable
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.middleware import get_user
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja.security import HttpBearer, SessionAuth

from apps.accounts.models import Token, User
from apps.core.errors import ForbiddenError
from apps.core.prepared import first, prepared

_active = prepared(lambda id: User.objects.filter(id=id, is_active=True))


def active_user(id: int) -> User | None:
    return first(_active(id))


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return active_user(user_id)


class Request(HttpRequest):
    """A request that the API has authenticated."""

    auth: User


class LoginAuth(SessionAuth):
    def authenticate(self, request: HttpRequest, key: str | None) -> Any:
        """The user itself: each use of the lazy `request.user` is slow."""
        return user if (user := get_user(request)).is_authenticated else None


class TokenAuth(HttpBearer):
    def __init__(self, *kinds: str) -> None:
        super().__init__()
        self.kinds = kinds

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return Token.holder(token, *self.kinds)


def check_owner(user: User) -> None:
    if not user.is_superuser:
        raise ForbiddenError("Only the owner of this installation can do that.")


def for_owner(model: Any) -> Callable[[User], QuerySet[Any]]:
    def rows(user: User) -> QuerySet[Any]:
        check_owner(user)
        return model.objects.all()

    return rows


def bearer_of(scope: dict[str, Any]) -> str:
    """The token in an ASGI connection's headers, if there is one."""
    scheme, _, secret = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""
