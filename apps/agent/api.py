from datetime import datetime
from typing import Annotated

from django.db import transaction
from ninja import Router, Schema
from pydantic import AfterValidator, Field

from apps.accounts.auth import Request
from apps.agent import events, turns
from apps.agent.events import ChatUpdate
from apps.agent.models import Chat, Provider
from apps.agent.streaming import storable
from apps.music.records import Id, Name
from apps.music.time import Tick

router = Router()


class ChatOut(Schema):
    id: int
    title: str
    updated: datetime


class Model(Schema):
    name: str | None


class Picked(Schema):
    track_ids: Annotated[list[Id], Field(max_length=512)]
    start: Tick = 0
    end: Tick = 0  # 0 for whole tracks
    note_ids: Annotated[list[Id], Field(max_length=1000)] = []


class Place(Schema):
    """Where the user is as they write. `confined` holds the turn to the selection."""

    project: Id | None = None
    playhead: Tick | None = None
    selection: Picked | None = None
    confined: bool = False

    def as_state(self) -> dict[str, object]:
        picked, scope = self.selection, None
        if picked and self.confined:
            scope = {
                "track_ids": picked.track_ids,
                **({"start": picked.start, "end": picked.end} if picked.end else {}),
            }
        state = {"playhead": self.playhead, "selection": picked and picked.model_dump(), "scope": scope}
        return state | ({"project": self.project} if self.project else {})


class Said(Schema):
    text: Annotated[str, Field(pattern=r"\S", max_length=100_000), AfterValidator(storable)]
    key: Annotated[Name, Field(min_length=1, description="Sending the same key again adds nothing")]
    place: Place = Place()


@router.get("", response=list[ChatOut])
def list_chats(request: Request, project: Id | None = None) -> list[Chat]:
    chats = Chat.objects.visible_to(request.auth)
    return list((chats if project is None else chats.filter(state__project=project))[:200])


@router.post("", response=ChatOut)
def create_chat(request: Request) -> Chat:
    return Chat.objects.create(owner=request.auth)


@router.get("/model", response=Model)
def model(request: Request) -> Model:
    """The model that will answer, or null if none is set up."""
    provider = Provider.chosen()
    return Model(name=provider.model if provider else None)


@router.get("/{int:id}", response=ChatUpdate)
def read_chat(request: Request, id: int, since: int = 0) -> ChatUpdate:
    with transaction.atomic():
        chat = events.lock(Chat.objects.open(request.auth, id).id)
        return events.update_of(chat, list(chat.messages.filter(revision__gt=since).defer("opaque", "context")))


@router.post("/{int:id}/messages", response={204: None})
def say(request: Request, id: int, said: Said) -> None:
    turns.say(Chat.objects.open(request.auth, id), said.text, said.key, said.place.as_state())


@router.post("/{int:id}/stop", response={204: None})
def stop(request: Request, id: int) -> None:
    turns.stop(Chat.objects.open(request.auth, id))
