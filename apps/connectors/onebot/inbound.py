"""From a OneBot message to the pipeline's."""

import asyncio
import base64
import binascii
import io
import secrets
from contextlib import suppress
from pathlib import Path

import httpx2
from pydantic import ValidationError

from apps.accounts.models import User
from apps.agent import images, turns
from apps.agent.models import Service
from apps.connectors import pipeline, wording
from apps.connectors.models import Sender, Thread
from apps.connectors.onebot.actions import Actions
from apps.connectors.onebot.segments import MessageEvent, Said, Segment, words_of
from apps.connectors.pipeline import Incoming
from apps.connectors.voice import sound, speech
from apps.core import outbound
from apps.core.errors import RefusedError
from apps.core.files import whole_file_name
from apps.core.live import in_thread
from apps.workspace import paths

MOST_MEDIA, MOST_INLINE, LONGEST_QUOTE = 10, 700_000, 2000
MEGABYTES, DOWNLOAD_SECONDS = 100, 120


async def normalise(actions: Actions, sender: Sender, event: MessageEvent, words: str) -> Incoming:
    """Quoted words are marked as such, so that they never become facts about the sender."""
    user, files, quoted, segments = sender.user, [], "", list(event.message)
    for reply in [each for each in segments if each.type == "reply"][:1]:
        with suppress(RefusedError, ValidationError, ValueError):  # it may have been taken back
            earlier = Said.model_validate(await actions.call("get_msg", message_id=int(reply["id"]))).message
            quoted = "".join(f"> {line}\n" for line in words_of(earlier)[:LONGEST_QUOTE].splitlines())
            segments += [each for each in earlier if each.type in ("image", "file")]
    for each in [each for each in segments if each.type in ("image", "file", "record")][:MOST_MEDIA]:
        content = await _content(actions, event, each, sender.adapter.files_url)
        if each.type == "record" and await in_thread(Service.offered_to)(user, Service.Purpose.HEARING):
            heard = await in_thread(speech.transcribe)(user, await in_thread(sound.decode)(content))
            words = f"{words} {heard}".strip()
        else:
            files.append(await in_thread(_store)(user, each, content))
    said = words or " ".join(f"[{Path(file).name}]" for file in files)
    is_answer = not files and (words.startswith("/") or wording.is_plain_answer(words))
    message = said if is_answer else f"{quoted}\n{said}".strip()
    return Incoming(message=message[:100_000], files=files, key=f"onebot {event.message_id}")


async def _content(actions: Actions, event: MessageEvent, segment: Segment, files_url: str) -> bytes:
    """A path that a client gives is on its own machine, and is never read here."""
    found: dict[str, str] = dict(segment.data or {})
    is_inline = segment["file"].startswith("base64://")
    if segment.type == "record" and not is_inline:  # QQ's own codec is SILK, which the client converts
        with suppress(RefusedError):
            converted = await actions.call("get_record", file=segment["file"], out_format="mp3")
            found["base64"] = converted.get("base64", "")
    elif not (is_inline or segment["url"].startswith("http")):
        if segment.type == "image":
            found = await actions.call("get_image", file=segment["file"])
        elif segment["file_size"].isdecimal() and int(segment["file_size"][:20]) < MOST_INLINE:
            found = await actions.call("get_file", file_id=segment["file_id"] or segment["file"])
        elif event.group:
            found = await actions.call("get_group_file_url", group_id=int(event.group), file_id=segment["file_id"])
        else:
            found = await actions.call("get_private_file_url", user_id=int(event.user_id), file_id=segment["file_id"])
    with suppress(binascii.Error, ValueError):
        if encoded := segment["file"].removeprefix("base64://") if is_inline else found.get("base64"):
            return base64.b64decode(str(encoded))
    if not str(found.get("url")).startswith("http"):
        raise RefusedError(f"The OneBot client gave neither an address nor the content of that {segment.type}.")
    return await _download(found["url"], files_url)


async def _download(url: str, files_url: str) -> bytes:
    http = outbound.client(filter(None, [files_url]), megabytes=MEGABYTES, follow_redirects=True)
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS), http:
            return (await http.get(outbound.parse(url))).raise_for_status().content
    except httpx2.HTTPError, TimeoutError:
        raise RefusedError("That file could not be downloaded. Send it again.") from None


def _store(user: User, segment: Segment, content: bytes) -> str:
    given = segment["name"] or segment["file"] * (not segment["file"].startswith("base64://"))
    name = {"image": "image.png", "record": "voice.mp3"}.get(segment.type) or whole_file_name(given)
    if segment.type == "image":
        image = images.store(content)
        name, content = f"image.{image['type'].partition('/')[2]}", images.read(image["hash"])
    path = f"attachments/{secrets.token_hex(3)} {name}"
    paths.inside(user, path).store(io.BytesIO(content))
    return path


def deliver(sender: Sender, event: MessageEvent, incoming: Incoming) -> Thread:
    """Each sender has a chat of their own in each group. Nobody watches these, so they never have the level Yolo."""
    if not (thread := sender.threads.filter(group=event.group).first()):
        state = {"group_chat": True} if event.group else {}
        chat = turns.new_chat(sender.user, channel="onebot", unattended=True, state=state)
        thread = sender.threads.create(group=event.group, chat=chat)
    rows, chat = Thread.objects.filter(id=thread.id), thread.chat
    rows.filter(is_owed=False).update(told=chat.messages.values_list("id", flat=True).last() or 0)  # not the browser's
    waiting = next((each for each in pipeline.waiting_in(chat) if asked_key(each) == thread.asked), None)
    if incoming.message.lower() == "/stop":
        turns.stop(chat)
    elif waiting and not incoming.files and not incoming.message.startswith("/"):
        pipeline.deliver(sender.user, wording.response_to(waiting, incoming.message, chat.id))
    elif incoming.message.lower() == "/preview":
        rows.update(has_edits=True)
    else:
        chat = pipeline.deliver(sender.user, incoming.model_copy(update={"session": chat.id}))[0]
        if chat.id != thread.chat_id:
            turns.inform(chat, "This is a new chat.")
    rows.update(chat=chat, is_owed=True, quoting=event.message_id)
    return thread


def asked_key(waiting: dict[str, object]) -> str:
    return f"{waiting['message']} {waiting['call']}"[:200]
