"""A user's own password, logins, paired devices, tokens and quotas."""

from datetime import datetime

import segno
from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from django.utils import timezone
from ninja import Router, Schema

from apps.accounts import attempts, links, quotas
from apps.accounts.api.entry import change_password
from apps.accounts.auth import Request
from apps.accounts.models import Token
from apps.core import crud
from apps.core.errors import ForbiddenError, MissingError, RefusedError
from apps.music.records import Name

router = Router()


class Passwords(Schema):
    old: Name
    new: Name


class LoginOut(Schema):
    id: str
    is_current: bool
    browser: str
    address: str
    created: datetime
    is_paired: bool = False


class PairingCode(Schema):
    link: str
    image: str
    minutes: int
    authority: str | None  # the fingerprint of the local authority, if a phone must trust one


class StorageUse(Schema):
    used_mb: float
    storage_mb: int | None


class NewToken(Schema):
    name: Name


class TokenOut(NewToken):
    id: int
    created: datetime


@router.post("/password", response={204: None})
def set_password(request: Request, body: Passwords) -> None:
    """Ends the user's other logins."""
    with attempts.limited(request, request.auth.username):
        if not request.auth.check_password(body.old):
            raise ForbiddenError("The current password is wrong.")
    change_password(request.auth, body.new)
    request.auth.logins.exclude(pk=request.session.session_key or "").delete()
    update_session_auth_hash(request, request.auth)


@router.get("/logins", response=list[LoginOut])
def list_logins(request: Request) -> list[dict[str, object]]:
    return [
        {"id": login.public_id, "is_current": login.pk == request.session.session_key, **details}
        for login in request.auth.logins.filter(expire_date__gt=timezone.now()).order_by("-expire_date")
        if (details := login.get_decoded().get("login"))
    ]


@router.delete("/logins/{login_id}", response={204: None})
def end_login(request: Request, login_id: str) -> None:
    if not (found := [login for login in request.auth.logins.all() if login.public_id == login_id]):
        raise MissingError("That login has ended already.")
    found[0].delete()


@router.post("/pairings", response=PairingCode)
def make_pairing(request: Request) -> PairingCode:
    """A QR code that signs one device in as this user."""
    if not settings.PUBLIC_URL:
        raise RefusedError("Other devices cannot reach ATRI. Start it with: atri --lan")
    link = links.to_pair(request.auth, settings.PUBLIC_URL)
    image = segno.make(link).svg_data_uri(light="white", omitsize=True)
    return PairingCode(link=link, image=image, minutes=links.PAIRING_MINUTES, authority=settings.AUTHORITY_FINGERPRINT)


@router.get("/usage", response=StorageUse)
def read_usage(request: Request) -> StorageUse:
    user = request.auth
    return StorageUse(
        used_mb=quotas.storage_used(user) / 2**20, storage_mb=None if user.is_superuser else user.storage_mb
    )


@router.get("/tokens", response=list[TokenOut])
def list_tokens(request: Request) -> QuerySet[Token]:
    return request.auth.tokens.filter(kind=Token.Kind.PERSONAL).order_by("id")


@router.post("/tokens", response=str)
def make_token(request: Request, body: NewToken) -> str:
    """The secret, which is shown only this once."""
    return Token.issue(request.auth, Token.Kind.PERSONAL, body.name)


@router.delete("/tokens/{int:token_id}", response={204: None})
def revoke_token(request: Request, token_id: int) -> None:
    crud.find(list_tokens(request), token_id).delete()
