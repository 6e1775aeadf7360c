"""Hosts as their owners manage them, and as musicians choose them."""

from typing import Annotated, Any

from django.db import transaction
from ninja import Schema
from pydantic import Field

from apps.accounts.auth import Request, check_owner
from apps.accounts.models import Token, User
from apps.core import crud, jobs
from apps.core.api import JobOut
from apps.core.errors import RefusedError
from apps.core.models import Job
from apps.music.records import Hash, Name
from apps.playback import errands
from apps.playback.api.songs import router
from apps.playback.models import Host
from audio_host.devices.settings import Label, Settings


class NewHost(Schema):
    name: Name


class HostIn(NewHost):
    card: Settings
    folders: Annotated[list[Label], Field(max_length=50, description="Of plugins, beside the usual ones")]
    allowed_names: Annotated[list[Name], Field(max_length=500, description="Who may use its card and plugins")]
    is_shared: bool = Field(description="It plays for everyone's browsers")


class HostOut(HostIn):
    id: int
    is_builtin: bool
    is_mine: bool
    plugin_names: list[str]
    failures: dict[str, str]


class Devices(Schema):
    output: list[str]
    input: list[str]
    midi: list[str]


class PluginParam(Schema):
    name: str
    label: str
    unit: str
    default: float
    is_stepped: bool
    marks: list[str] = Field(description="How the plugin shows evenly spaced values from 0 to 1")


class PluginOut(Schema):
    format: str
    name: str
    vendor: str
    version: str
    id: str
    is_instrument: bool
    params: list[PluginParam]


class Trust(Schema):
    hash: Hash


def _own(request: Request, id: int) -> Host:
    return crud.find(Host.objects.filter(user=request.auth), id)


@router.get("/hosts", response=list[HostOut])
def list_hosts(request: Request) -> list[dict[str, Any]]:
    """Those whose card and plugins the user may use. Only a host's owner sees its settings."""
    Host.builtin()
    shown = []
    for host in Host.objects.usable_by(request.auth):
        is_mine = host.user_id == request.auth.id
        facts = {name: getattr(host, name) for name in ("id", "name", "is_builtin", "is_shared")}
        facts |= {"is_mine": is_mine, "plugin_names": [plugin["name"] for plugin in host.plugins], "card": host.card}
        own = {
            "folders": host.folders,
            "allowed_names": [user.username for user in host.allowed.all()],
            "failures": {path: file["error"] for path, file in host.scanned.items() if "error" in file},
        }
        shown.append(facts | (own if is_mine else {"folders": [], "allowed_names": [], "failures": {}}))
    return shown


@router.post("/hosts", response=str)
@transaction.atomic
def pair_host(request: Request, body: NewHost) -> str:
    """The token for `atri host`, which is shown only this once."""
    secret = Token.issue(request.auth, Token.Kind.PAIRED, body.name)
    Host.objects.create(user=request.auth, name=body.name, token=Token.find(secret, Token.Kind.PAIRED))
    return secret


@router.put("/hosts/{int:id}", response={204: None})
@transaction.atomic
def change_host(request: Request, id: int, body: HostIn) -> None:
    host, users = _own(request, id), User.objects.filter(username__in=body.allowed_names)
    if unknown := set(body.allowed_names).difference(user.username for user in users):
        raise RefusedError(f"There is no member called {min(unknown)}.")
    if body.is_shared:
        check_owner(request.auth)
    host.name, host.card, host.folders = body.name, body.card.model_dump(), body.folders
    host.is_shared = body.is_shared or host.is_builtin
    host.save(update_fields=["name", "card", "folders", "is_shared"])
    host.allowed.set(users)
    host.announce()


@router.delete("/hosts/{int:id}", response={204: None})
@transaction.atomic
def remove_host(request: Request, id: int) -> None:
    if not (host := _own(request, id)).token:
        raise RefusedError("The server's own host cannot be removed.")
    host.announce()
    host.token.delete()


@router.get("/hosts/{int:id}/devices", response=Devices)
def list_devices(request: Request, id: int) -> Any:
    return errands.result(_own(request, id), "devices")


@router.post("/hosts/{int:id}/tone", response={204: None})
def play_tone(request: Request, id: int, body: Settings) -> None:
    errands.result(_own(request, id), "tone", settings=body.model_dump())


@router.post("/hosts/{int:id}/delay", response=float)
def measure_delay(request: Request, id: int, body: Settings) -> Any:
    """Plays a sweep, which the input must hear. The answer is the right `late_ms`."""
    return errands.result(_own(request, id), "delay", settings=body.model_dump())


@router.post("/hosts/{int:id}/scan", response=JobOut)
def scan_plugins(request: Request, id: int) -> Job:
    return jobs.start(request.auth, "apps.playback.errands.scan", "scans", host=_own(request, id).id)


@router.get("/hosts/{int:id}/plugins", response=list[PluginOut])
def list_plugins(request: Request, id: int) -> list[dict[str, Any]]:
    return crud.find(Host.objects.usable_by(request.auth), id).plugins


@router.post("/hosts/{int:id}/trusted", response={204: None})
def trust_state(request: Request, id: int, body: Trust) -> None:
    """Let the host load a plugin state that was saved elsewhere."""
    (host := _own(request, id)).trusted.get_or_create(hash=body.hash)
    host.announce()
