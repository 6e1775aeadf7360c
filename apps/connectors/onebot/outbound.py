"""What a thread's sender has not been told yet. The thread's row keeps the place, so a lost connection loses nothing."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

from apps.agent.models import Message, ToolCall
from apps.connectors import pipeline, wording
from apps.connectors.models import Thread
from apps.connectors.onebot import previews, segments
from apps.connectors.onebot.inbound import asked_key
from apps.core.errors import EXPECTED
from apps.core.tooling import Json
from apps.workspace import paths


@dataclass
class Delivery:
    """`sent` is what changes in the thread once it has gone out."""

    sent: Json
    words: str = ""
    media: list[Json] = field(default_factory=list)
    is_preview: bool = False  # which is still to be rendered


def next_for(thread: Thread) -> Delivery | None:
    """Messages first, then what the turn waits for, and when it has ended a preview of what it changed."""
    chat, is_running = thread.chat, bool(thread.chat.run)
    message = chat.messages.filter(id__gt=thread.told, set_aside=False).first() if thread.is_owed else None
    if message and message.complete and all("result" in call for call in message.calls):
        return _of_message(thread, message)
    if waiting := pipeline.waiting_in(chat):
        is_asked = asked_key(waiting[0]) == thread.asked
        return None if is_asked else Delivery({"asked": asked_key(waiting[0])}, wording.question_of(waiting[0]))
    if is_running or not thread.is_owed:
        return None
    return Delivery({"has_edits": False}, is_preview=True) if thread.has_edits else Delivery({"is_owed": False})


async def preview_for(thread: Thread, delivery: Delivery) -> Delivery:
    try:
        audio, remark = await previews.of(thread.chat_id)
        return Delivery(delivery.sent, remark, [segments.inline("record", audio)])
    except EXPECTED as error:
        return Delivery(delivery.sent, f"No preview. {error}")


def _of_message(thread: Thread, message: Message) -> Delivery:
    is_shown = message.role not in (Message.Role.USER, Message.Role.SUMMARY)
    delivery = Delivery({"told": message.id}, message.text * is_shown)
    helpers = Message.objects.filter(run__parent=message.run_id or 0).only("calls") if not message.calls else ()
    cards = (card for each in (message, *helpers) for call in each.calls for card in call.get("cards", ()))
    if any(card["kind"] == "edit" for card in cards):
        delivery.sent["has_edits"] = True
    for path in filter(None, map(_exported, message.calls)):
        with suppress(*EXPECTED, OSError), (file := paths.inside(thread.chat.owner, path)).open("rb") as opened:
            if len(content := opened.read(previews.MOST_BYTES + 1)) > previews.MOST_BYTES:
                delivery.words += f"\n{path} is too large to send here. It is on ATRI's Files page."
            else:
                delivery.media.append(segments.inline("file", content, name=file.name))
    return delivery


def _exported(call: ToolCall) -> str:
    if call["name"] not in ("project", "export") or call["is_error"]:
        return ""
    given = json.loads(call.get("edited", call["arguments"]))
    return given["path"] if given.get("action", "export") == "export" else ""
