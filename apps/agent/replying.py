"""One round: asking the model for its next reply."""

import time

from apps.agent import context, events
from apps.agent.asking import Asker
from apps.agent.models import Chat, Image, Message
from apps.agent.providers import ProviderError
from apps.agent.streaming import Stream
from apps.agent.transcript import tokens_before
from apps.agent.turn import Turn, model_for, offered
from apps.agent.wires import Request, as_object
from apps.core.prepared import update
from apps.core.text import storable

CUT_OFF = "Not run: your reply reached its length limit inside this call. Send the work in smaller calls."
DESCRIBE = (
    "Describe this image for a musician's assistant that cannot see it. Give any text, chords or notation exactly."
)
SMALLEST_WINDOW = 2000


def reply(turn: Turn, unfinished: Message | None) -> None:
    """A reply that a restart cut short is asked for again, in its place."""
    turn.check_budget()
    model, tools = turn.model, offered(turn.chat, turn.tools)
    fixed = tokens_before(turn.system, tools)
    _describe_images(turn, context.fit(turn, fixed))
    chat, message, size = _begin(turn, unfinished)

    def history() -> list[Message]:
        """Read for each try, so that a turn which waits for its model holds none of it."""
        messages = (turn.transcript if turn.transcript.messages else turn.transcript.refresh(chat)).read()
        turn.put_transcript_away()
        return [each for each in messages if each.id < message.id or each.role == Message.Role.SUMMARY]

    request = Request(
        model, turn.system, history, tools, chat.thinking, turn.preferences.temperature, f"atri-{chat.id}"
    )
    request.plain_until = chat.state.get("plain_until", 0)
    stream, began, estimate = Stream(turn, message), time.time(), fixed + size

    def again(trouble: str) -> None:
        nonlocal stream
        with turn.lease.step() as chat:
            message.trouble, message.attempt = storable(trouble), message.attempt + 1
            events.emit(chat, message)
        stream = Stream(turn, message)

    asker = Asker(chat.owner, turn.run, lambda: stream.keep(), again, lambda part, words: stream.add(part, words))
    try:
        answer = asker.ask(request)
    except ProviderError as error:
        if not error.is_too_long or (window := int(0.7 * estimate * chat.calibration)) < SMALLEST_WINDOW:
            raise
        with turn.lease.step() as chat:  # the window is smaller than its record says, so the next try makes room
            chat.state["windows"] = {model.identity: window}
            events.emit(chat)
        return
    for call in answer.calls:
        call.update({"name": storable(call["name"]), "arguments": storable(call["arguments"])})
    last = answer.calls[-1] if answer.calls and answer.stop == "length" else None
    if last and (not last["arguments"].strip() or "unparsable" in as_object(last["arguments"])):
        last.update({"result": CUT_OFF, "is_error": True})
    with turn.lease.step() as chat:
        message.text, message.thinking, message.trouble = stream.heard["text"], stream.heard["thinking"], ""
        message.calls, message.opaque, message.complete = answer.calls, answer.opaque, True
        message.usage = answer.usage | {"stop": answer.stop, "began": began, "seconds": time.time() - began}
        message.usage["cost"] = model.cost({"output": 0} | answer.usage)
        if "estimated" not in answer.usage:
            chat.calibration = min(max(answer.usage["input"] / estimate, 0.5), 4)
        chat.context_share = (answer.usage["input"] + answer.usage.get("output", 0)) / model.window
        chat.state |= {"plain_until": request.plain_until} if request.plain_until else {}
        turn.run.rounds += 1
        update(turn.run, "rounds")
        events.emit(chat, message)


def _begin(turn: Turn, unfinished: Message | None) -> tuple[Chat, Message, int]:
    """The chat, the empty reply, and the tokens of what it answers."""
    with turn.lease.step() as chat:
        history = turn.transcript.refresh(chat).read()
        if unfinished and unfinished.id < history[-1].id:  # it must follow what it answers
            unfinished.set_aside = unfinished.complete = True
            events.emit(chat, unfinished)
            unfinished = None
        message = unfinished or Message(chat=chat, run=turn.run, role=Message.Role.ASSISTANT, complete=False)
        message.text = message.thinking = ""
        message.made_by, message.attempt = turn.model.identity, message.attempt + 1
        events.emit(chat, message)
    return chat, message, turn.transcript.size(history)


def _describe_images(turn: Turn, history: list[Message]) -> None:
    """For a model that cannot see, once for each image."""
    if turn.model.sees_images or not (wanted := turn.preferences.transcriber_id):
        return
    for message in history:
        shown: list[Image] = [*message.images, *(image for call in message.calls for image in call.get("images", ()))]
        for image in (image for image in shown if "said" not in image):
            if not (transcriber := model_for(turn.lease.owner, wanted)).sees_images:
                return
            asked = Message(role=Message.Role.USER, text="Describe it.", images=[image])
            image["said"] = storable(
                Asker(turn.lease.owner, turn.run, turn.check_time).text(transcriber, DESCRIBE, asked)
            )
            with turn.lease.step() as chat:
                events.emit(chat, message)
