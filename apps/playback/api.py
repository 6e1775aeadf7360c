from typing import Annotated

from django.http import HttpResponse
from ninja import Router
from pydantic import Field

from apps.accounts.auth import Request, TokenAuth
from apps.accounts.models import Token
from apps.core.errors import MissingError
from apps.music.records import Hash
from apps.projects import assets

router = Router(auth=TokenAuth(Token.Kind.HOST))


@router.get("/files/{hash}", include_in_schema=False)
def piece_of_file(request: Request, hash: Hash, start: Annotated[int, Field(ge=0, lt=2**40)] = 0) -> HttpResponse:
    """For the server's own host. An empty piece is the end."""
    try:
        return HttpResponse(next(assets.pieces(hash, start), b""), "application/octet-stream")
    except OSError:
        raise MissingError("There is no such file.") from None
