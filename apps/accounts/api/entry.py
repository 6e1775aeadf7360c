"""The ways in and out."""

from django.contrib import auth
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from ninja import Router, Schema
from ninja.utils import check_csrf

from apps.accounts import attempts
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


class Link(Schema):
    token: Name


class Setup(Credentials, Link):
    pass


@router.get("", auth=None, response=Account)
def account(request: HttpRequest) -> Account:
    user = request.user
    if isinstance(user, User):
        return Account(username=user.username, is_owner=user.is_superuser, needs_setup=False)
    return Account(username=None, is_owner=False, needs_setup=not User.owner().has_usable_password())


@router.post("/setup", auth=None, response=Account)
def set_up(request: HttpRequest, setup: Setup) -> Account:
    """Choose a name and a password, with the token of an invitation, a reset, or the link that `atri` printed."""
    _check_origin(request)
    with transaction.atomic():
        if not (user := Token.spend(setup.token, Token.Kind.SETUP)):
            raise ForbiddenError("This link is used up or has expired. Sign in, or ask for a new one.")
        user.username = setup.username.strip()
        change_password(user, setup.password)
        user.logins.all().delete()
    auth.login(request, user)
    return account(request)


@router.post("/login", auth=None, response=Account)
def log_in(request: HttpRequest, credentials: Credentials) -> Account:
    _check_origin(request)
    with attempts.limited(request, name := credentials.username.strip()):
        known = User.objects.filter(username__iexact=name).values_list("username", flat=True).first()
        if not (user := auth.authenticate(request, username=known or name, password=credentials.password)):
            raise ForbiddenError("That name and password do not match.")
    auth.login(request, user)
    return account(request)


@router.post("/pair", auth=None, response=Account)
def pair(request: HttpRequest, link: Link) -> Account:
    """Sign a device in with the token of a QR code."""
    _check_origin(request)
    if not (user := Token.spend(link.token, Token.Kind.PAIRING)):
        raise ForbiddenError("This code is used up or has expired. Make another under Settings, Account.")
    auth.login(request, user)
    request.session["login"] |= {"is_paired": True}
    return account(request)


@router.post("/logout", response=Account)
def log_out(request: HttpRequest) -> Account:
    auth.logout(request)
    return account(request)


def change_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
        user.set_password(password)
        user.full_clean()
    except ValidationError as error:
        raise RefusedError(" ".join(error.messages)) from None
    user.save(update_fields=["username", "password"])
    user.tokens.filter(kind__in=[Token.Kind.SETUP, Token.Kind.PAIRING]).delete()


def _check_origin(request: HttpRequest) -> None:
    if check_csrf(request):
        raise ForbiddenError("The request did not come from ATRI's own page. Reload it and try again.")
