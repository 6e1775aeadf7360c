from datetime import datetime
from typing import Annotated, Literal

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request
from apps.agent import events, forks, images, timeline, turns
from apps.agent.events import ChatOut, ChatUpdate
from apps.agent.models import Chat, Message, Mode, Model, Preferences, Thinking
from apps.agent.turn import model_for
from apps.core import crud, registry
from apps.core.errors import MissingError
from apps.core.files import file_name
from apps.core.text import Count, Line, Text
from apps.music.records import Hash, Id, Name
from apps.music.time import Tick

router = Router()
PAGE = 60
Page = Annotated[int, Field(ge=1, le=PAGE)]


class Listed(ChatOut):
    updated: datetime


class Choice(Schema):
    id: int | None
    name: str


class Offer(Schema):
    """What a user can pick in any chat. `usual` is the model that answers in a chat that has chosen none."""

    models: list[Choice]
    usual: int | None
    thinking: Thinking
    commands: dict[str, str]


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
            scope = picked.model_dump(include={"track_ids", *(("start", "end") if picked.end else ())})
        state = {"playhead": self.playhead, "selection": picked and picked.model_dump(), "scope": scope}
        return state | ({"project": self.project} if self.project else {})


class Said(Schema):
    text: Annotated[Text, Field(pattern=r"\S")]
    key: Annotated[Name, Field(min_length=1, max_length=100, description="Sending the same key again adds nothing")]
    place: Place = Place()
    files: Annotated[list[Line], Field(max_length=20, description="Paths in the workspace")] = []


class ChatOptions(Schema):
    """Null leaves a field as it is."""

    title: Name | None = None
    mode: Mode | None = None
    model_id: Count | None = None
    thinking: Thinking | None = None
    goal: Text | None = None


class NewChat(ChatOptions):
    project: Id | None = None


class Fork(Schema):
    last: Count | None = Field(None, description="The last message to copy")


@router.get("", response=list[Listed])
def list_chats(request: Request, project: Id | None = None, search: Line = "") -> list[Chat]:
    chats = Chat.objects.visible_to(request.auth).filter(parent=None)
    if search:
        said = Message.objects.filter(chat=OuterRef("id"), text__icontains=search)
        chats = chats.filter(Q(title__icontains=search) | Exists(said))
    return list(events.with_status(chats if project is None else chats.filter(state__project=project))[:200])


@router.post("", response=int)
def create_chat(request: Request, body: NewChat) -> int:
    with transaction.atomic():
        chat = turns.new_chat(request.auth, state={"project": body.project} if body.project else {})
        change_chat(request, chat.id, body)
    return chat.id


@router.get("/offer", response=Offer)
def offer(request: Request) -> Offer:
    models, preferences = Model.offered_to(request.auth), Preferences.of(request.auth)
    return Offer(
        models=[Choice(id=model.pk, name=model.name) for model in models],
        usual=model_for(request.auth, preferences.model_id).pk if models else None,
        thinking=Thinking(preferences.thinking),
        commands={name: each.__doc__ or "" for name, each in registry.commands_of(request.auth).items()},
    )


@router.get("/{int:id}", response=ChatUpdate)
def read_chat(request: Request, id: int, since: Count = 0, before: Count = 0, count: Page = PAGE) -> HttpResponse:
    """What changed since an event. Without one, the last `count` messages, or as many `before` a message."""
    with transaction.atomic():
        chat = events.lock(Chat.objects.open(request.auth, id).id)
        messages = chat.messages.filter(revision__gt=since).defer("opaque", "context")
        page = messages if since else messages.filter(set_aside=False, id__lt=before or 2**62).reverse()[:count]
        return JsonResponse(events.update_of(chat, sorted(page, key=lambda message: message.id)))


@router.patch("/{int:id}", response={204: None})
def change_chat(request: Request, id: int, body: ChatOptions) -> None:
    if body.model_id is not None and body.model_id not in {model.pk for model in Model.offered_to(request.auth)}:
        raise MissingError("That model is not offered to you.")
    with transaction.atomic():
        chat = events.lock(Chat.objects.open(request.auth, id).id)
        for name, value in body.model_dump(
            include=set(ChatOptions.model_fields), exclude_none=True, mode="json"
        ).items():
            setattr(chat, name, value)
        events.emit(chat)
        events.announce(chat)


@router.delete("/{int:id}", response={204: None})
def delete_chat(request: Request, id: int) -> None:
    turns.stop(chat := Chat.objects.open(request.auth, id))
    Chat.objects.filter(id=chat.id).delete()
    events.announce(chat)


@router.post("/{int:id}/messages", response=int)
def say(request: Request, id: int, said: Said) -> int:
    """Returns the chat to go on in, which is another after /new."""
    return turns.say(Chat.objects.open(request.auth, id), said.text, said.key, said.place.as_state(), said.files).id


@router.post("/{int:id}/messages/{int:message_id}/again", response={204: None})
def say_again(request: Request, id: int, message_id: int, said: Said) -> None:
    """Retry or edit. What followed the message is set aside, and its song edits are undone."""
    turns.rewind(Chat.objects.open(request.auth, id), message_id, said.text, said.key, said.place.as_state())


@router.post("/{int:id}/responses", response={204: None})
def respond(request: Request, id: int, body: turns.Response) -> None:
    turns.respond(Chat.objects.open(request.auth, id), body)


@router.post("/{int:id}/stop", response={204: None})
def stop(request: Request, id: int) -> None:
    turns.stop(Chat.objects.open(request.auth, id))


@router.post("/{int:id}/fork", response=int)
def fork(request: Request, id: int, body: Fork) -> int:
    return forks.fork(Chat.objects.open(request.auth, id), body.last).id


@router.get("/{int:id}/runs/{int:run_id}", response=list[timeline.Interval])
def read_timeline(request: Request, id: int, run_id: int) -> list[timeline.Interval]:
    return timeline.spans_of(crud.find(Chat.objects.open(request.auth, id).runs.all(), run_id))


@router.get("/{int:id}/messages/{int:message_id}/images/{hash}")
def read_image(request: Request, id: int, message_id: int, hash: Hash) -> HttpResponse:
    message = crud.find(Chat.objects.open(request.auth, id).messages.all(), message_id)
    if not (image := next((image for image in message.images if image["hash"] == hash), None)):
        raise MissingError("That image does not exist.")
    return HttpResponse(images.read(hash), image["type"], headers={"Cache-Control": "private, no-store"})


@router.get("/{int:id}/export")
def export_chat(request: Request, id: int, format: Literal["md", "json"] = "md") -> HttpResponse:
    """The JSON is the whole transcript, with what was set aside and the long tool answers."""
    chat = Chat.objects.open(request.auth, id)
    headers = {"Content-Disposition": content_disposition_header(True, f"{file_name(chat.title)}.{format}")}
    if format == "json":
        messages = chat.messages.values(*events.MessageOut.model_fields, "context", "usage", "created")
        whole = {
            "title": chat.title,
            "messages": list(messages),
            "outputs": dict(chat.outputs.values_list("handle", "text")),
        }
        return JsonResponse(whole, json_dumps_params={"ensure_ascii": False, "indent": 1}, headers=headers)
    parts = [f"# {chat.title}"]
    for message in chat.messages.filter(set_aside=False):
        calls = (f"{call['name']} {call['arguments']}\n{call.get('result', '')}" for call in message.calls)
        parts += [f"## {message.role.capitalize()}", message.text, *("    " + c.replace("\n", "\n    ") for c in calls)]
    return HttpResponse("\n\n".join(filter(None, parts)) + "\n", "text/markdown; charset=utf-8", headers=headers)
