from django.http import HttpRequest
from ninja.security import HttpBearer

from apps.accounts.models import Token, User


class Request(HttpRequest):
    """A request that the API has authenticated."""

    auth: User


class TokenAuth(HttpBearer):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return Token.holder(token, self.kind)
