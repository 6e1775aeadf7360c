from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request, for_owner
from apps.agent.models import Service
from apps.connectors.models import Adapter, Sender
from apps.connectors.onebot import senders
from apps.connectors.voice import api as voice
from apps.core import crud
from apps.core.text import Count, Line

router = Router()
router.add_router("/voice", voice.router)
Numbers = Annotated[Line, Field(pattern=r"^[0-9\s,;，；、]*$", description="QQ numbers. Empty allows all")]


class AdapterIn(Schema):
    name: Line
    enabled: bool = True
    wake_words: Annotated[Line, Field(description="With commas between")] = ""
    groups: Numbers = ""
    senders: Numbers = ""
    files_url: Line = ""


class AdapterOut(AdapterIn):
    id: int
    connected: bool
    account: str
    seen: datetime | None
    trouble: str


class SenderOut(Schema):
    id: int
    number: str
    bot: str = Field(alias="adapter.name")
    username: str = Field(alias="user.username")


class BotOut(Schema):
    name: str
    account: str
    connected: bool


class ServiceIn(Schema):
    job: Service.Purpose
    provider_id: Count | None = Field(None, description="Null for a model on this machine")
    model: Line = ""
    voice: Line = ""


class ServiceOut(ServiceIn):
    id: int
    name: str


crud.add_routes(router, "/adapters", AdapterIn, AdapterOut, for_owner(Adapter))
crud.add_routes(router, "/services", ServiceIn, ServiceOut, for_owner(Service))


@router.post("/adapters/{int:id}/token", response=str)
def renew_adapter_token(request: Request, id: int) -> str:
    """It is shown only this once, and the earlier one stops working."""
    return crud.find(for_owner(Adapter)(request.auth), id).renew_token()


@router.get("/bots", response=list[BotOut])
def list_bots(request: Request) -> QuerySet[Adapter]:
    """Where any user can send a link code."""
    return Adapter.objects.filter(enabled=True)


@router.post("/code", response=str)
def make_link_code(request: Request) -> str:
    """Whoever sends it to a bot within ten minutes acts as you there."""
    return senders.issue_code(request.auth)


@router.get("/senders", response=list[SenderOut])
def list_senders(request: Request) -> QuerySet[Sender]:
    """Your own, or for the owner everyone's."""
    found = Sender.objects.select_related("adapter", "user")
    return found if request.auth.is_superuser else found.filter(user=request.auth)


@router.delete("/senders/{int:id}", response={204: None})
def unlink_sender(request: Request, id: int) -> None:
    crud.find(list_senders(request), id).delete()
