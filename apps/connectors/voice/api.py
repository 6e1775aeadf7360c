from collections.abc import AsyncIterator
from typing import Annotated

from django.http import HttpResponse, StreamingHttpResponse
from ninja import File, Query, Router, Schema, UploadedFile
from pydantic import Field

from apps.accounts.auth import Request
from apps.agent.models import Chat, Message, Service
from apps.connectors import pipeline, wording
from apps.connectors.voice import sound, speech
from apps.core.errors import MissingError, RefusedError
from apps.core.live import in_thread
from apps.core.text import Count, Line, Text

router = Router()
MOST_BYTES = 16 * 2**20


class VoiceOffer(Schema):
    hearing: bool
    speaking: bool


class Listening(Schema):
    language: Annotated[str, Field(pattern="^[a-z]{0,3}$", description="Empty to detect it")] = ""
    wake_word: Annotated[Line, Field(max_length=40)] = ""


class Heard(Schema):
    text: str | None = Field(description="Null if the wake word was not said")


class Words(Schema):
    text: Text


class SpokenAnswer(Words):
    session: Count
    message: Count
    call: Line


class Replied(Schema):
    text: str
    asks: SpokenAnswer | None = Field(description="What the turn waits for. Send it back with the answer as its text")


@router.get("", response=VoiceOffer)
def read_voice(request: Request) -> dict[str, bool]:
    return {job: bool(Service.offered_to(request.auth, job)) for job in VoiceOffer.model_fields}


@router.post("/hear", response=Heard)
def hear(request: Request, file: File[UploadedFile], given: Query[Listening]) -> Heard:
    """The sound is not stored."""
    if (file.size or 0) > MOST_BYTES:
        raise RefusedError("A recording is at most 16 MB.")
    samples = sound.decode(file.read())
    if given.wake_word.strip():
        return Heard(text=speech.after_wake_word(request.auth, samples, given.language, given.wake_word))
    return Heard(text=speech.transcribe(request.auth, samples, given.language))


@router.post("/answer", response=bool)
def answer_aloud(request: Request, body: SpokenAnswer) -> bool:
    """False if the turn no longer waits for that."""
    for waiting in pipeline.waiting_in(Chat.objects.open(request.auth, body.session)):
        if (waiting["message"], waiting["call"]) == (body.message, body.call):
            return bool(pipeline.deliver(request.auth, wording.response_to(waiting, body.text, body.session)))
    return False


@router.get("/reply", response=Replied)
def await_reply(request: Request) -> StreamingHttpResponse:
    """How the turn ends that you last wrote to in a browser, or what it asks."""
    own = Message.objects.filter(chat__owner=request.auth, chat__parent=None, role=Message.Role.USER)
    if not (said := own.exclude(chat__channel="schedule").select_related("chat").last()):
        raise MissingError("You have not said anything yet.")

    async def reply() -> AsyncIterator[str]:  # streamed, so that it holds no thread meanwhile
        if waiting := (await pipeline.gather(pipeline.follow(said.chat, said.chat.revision)))["waiting"]:
            asks = SpokenAnswer(session=said.chat_id, message=waiting[0]["message"], call=waiting[0]["call"], text="")
            yield Replied(text=wording.question_of(waiting[0]), asks=asks).model_dump_json()
        else:
            later = said.chat.messages.filter(id__gt=said.id, role__in=("assistant", "notice")).exclude(text="")
            text = await in_thread(later.values_list("text", flat=True).last)()
            yield Replied(text=text or "", asks=None).model_dump_json()

    return StreamingHttpResponse(reply(), content_type="application/json")


@router.post("/speak")
def speak(request: Request, body: Words) -> HttpResponse:
    """WAV or MP3 of a text's first sentences. Empty if it has nothing to say."""
    text = speech.sayable(body.text)
    return HttpResponse(speech.speak(request.auth, text) if text else b"", "application/octet-stream")
