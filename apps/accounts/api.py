from django.contrib import auth
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema
from ninja.utils import check_csrf

from apps.accounts.auth import Request
from apps.accounts.models import Token, User
from apps.core.errors import ForbiddenError, RefusedError
from apps.music.records import Name

router = Router()


class Account(Schema):
    username: str | None
    is_owner: bool
    needs_setup: bool


class Credentials(Schema):
    username: Name
    password: Name


class Setup(Credentials):
    token: Name


@router.get("", auth=None, response=Account)
def account(request: HttpRequest) -> Account:
    user = request.user
    if isinstance(user, User):
        return Account(username=user.username, is_owner=user.is_superuser, needs_setup=False)
    return Account(username=None, is_owner=False, needs_setup=not User.owner().has_usable_password())


@router.post("/setup", auth=None, response=Account)
def set_up(request: HttpRequest, setup: Setup) -> Account:
    """Give the owner a name and a password, with the token of the link that `atri` printed."""
    _check_origin(request)
    with transaction.atomic():
        owner = Token.holder(setup.token, Token.Kind.SETUP)
        if not owner or not owner.tokens.filter(kind=Token.Kind.SETUP).delete()[0]:
            raise ForbiddenError(
                "This link is used up. Sign in, or open the link that atri printed when it last started."
            )
        owner.username = setup.username.strip()
        try:
            validate_password(setup.password, owner)
            owner.set_password(setup.password)
            owner.full_clean()
        except ValidationError as error:
            raise RefusedError(" ".join(error.messages)) from None
        owner.save()
    auth.login(request, owner)
    return account(request)


@router.post("/login", auth=None, response=Account)
def log_in(request: HttpRequest, credentials: Credentials) -> Account:
    _check_origin(request)
    if not (user := auth.authenticate(request, username=credentials.username.strip(), password=credentials.password)):
        raise ForbiddenError("That name and password do not match.")
    auth.login(request, user)
    return account(request)


@router.post("/logout", response=Account)
def log_out(request: HttpRequest) -> Account:
    auth.logout(request)
    return account(request)


class NewToken(Schema):
    name: Name


class TokenOut(NewToken):
    id: int


@router.get("/tokens", response=list[TokenOut])
def list_tokens(request: Request) -> QuerySet[Token]:
    return request.auth.tokens.filter(kind=Token.Kind.PERSONAL).order_by("id")


@router.post("/tokens", response=str)
def make_token(request: Request, body: NewToken) -> str:
    """The secret, which is shown only this once."""
    return Token.issue(request.auth, Token.Kind.PERSONAL, body.name)


@router.delete("/tokens/{int:token_id}", response={204: None})
def revoke_token(request: Request, token_id: int) -> None:
    list_tokens(request).filter(id=token_id).delete()


def _check_origin(request: HttpRequest) -> None:
    if check_csrf(request):
        raise ForbiddenError("The request did not come from ATRI's own page. Reload it and try again.")
