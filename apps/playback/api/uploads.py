"""What hosts fetch and send. A ticket says which take or plugin an upload is for."""

import io
from typing import Annotated

from django.db.models import Q
from django.http import HttpResponse
from pydantic import Field, TypeAdapter

from apps.accounts.auth import LoginAuth, Request, TokenAuth
from apps.accounts.models import Token, User
from apps.core.errors import MissingError, RefusedError
from apps.music.edits.mixing import SetPluginState
from apps.music.records import Asset, Hash
from apps.playback import takes, tickets
from apps.playback.api.songs import router
from apps.playback.models import Host
from apps.projects import assets, writing
from apps.projects.models import Asset as StoredAsset
from apps.projects.models import Project

HOST = TokenAuth(Token.Kind.HOST, Token.Kind.PAIRED)
Place = Annotated[int, Field(ge=0, lt=2**40)]


@router.get("/host/files/{hash}", auth=HOST, include_in_schema=False)
def piece_of_file(request: Request, hash: Hash, start: Place = 0) -> HttpResponse:
    """An empty piece is the end. A host reads the files of those whose songs it may be asked to play."""
    host = Host.of(request.headers["Authorization"].partition(" ")[2])
    if host and not host.is_shared:
        users = User.objects.filter(Q(id=host.user_id) | Q(allowed_hosts=host, chosen_hosts=host)).distinct()
        owners = {id for user in users for id in Project.objects.visible_to(user).values_list("owner_id", flat=True)}
        if not StoredAsset.objects.filter(owner_id__in=owners, hash=hash).exists():
            raise MissingError("There is no such file.")
    try:
        return HttpResponse(next(assets.pieces(hash, start), b""), "application/octet-stream")
    except FileNotFoundError:
        raise MissingError("There is no such file.") from None


@router.post("/host/takes", auth=[HOST, LoginAuth()], response={204: None})
def add_to_take(
    request: Request, ticket: str, start: Place, rate: Annotated[int, Field(ge=8000, le=192_000)], last: bool = False
) -> None:
    """The body is interleaved stereo float32, and `start` its place in the take, in bytes."""
    takes.add(tickets.read("take", ticket), start, rate, request.body, last)


@router.post("/host/states", auth=HOST, response={204: None}, include_in_schema=False)
def save_state(request: Request, ticket: str) -> None:
    """The body is a line of JSON with the parameters' values, then the state."""
    host_id, project_id, track, device = tickets.read("state", ticket)
    if not (host := Host.objects.filter(id=host_id, user=request.auth).first()):
        raise MissingError("That host has been removed.")
    project, (line, _, state) = Project.objects.open(host.user, project_id, to_edit=True), request.body.partition(b"\n")
    try:
        values = TypeAdapter(dict[str, float]).validate_json(line)
    except ValueError:
        raise RefusedError("The plugin's values cannot be read.") from None
    stored = assets.add(project.owner, "plugin.state", io.BytesIO(state), "state")
    host.trusted.get_or_create(hash=stored.hash)
    edit = SetPluginState(
        track_id=track, device_id=device or None, state=Asset(hash=stored.hash, name=stored.name), values=values
    )
    writing.commit(project, writing.Author(host.user), [edit])
