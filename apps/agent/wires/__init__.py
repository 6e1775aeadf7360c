"""What every provider's wire format is translated from and to."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from apps.agent import images
from apps.agent.models import Image, Message, Model, ToolCall
from apps.core.tooling import Json, Tool

Listener = Callable[[Literal["text", "thinking"], str], None]
NOT_RUN = "Not run: the turn ended first."


@dataclass
class Request:
    model: Model
    system: str
    messages: Callable[[], Sequence[Message]]
    tools: Sequence[Tool] = ()
    thinking: str = "usual"
    temperature: float | None = None
    cache_key: str = ""
    plain_until: int = 0  # the last message whose opaque blocks the provider no longer takes

    def translated(self, translate: Callable[[Message, Request], Iterable[Any]]) -> Iterator[Any]:
        """Each message is translated once and keeps the result. A transcript holds a changed message as a new object."""
        way = (self.model.identity, self.model.provider.preset, self.model.sees_images, self.plain_until)
        for message in self.messages():
            known_way, sent = vars(message).get("_sent", (None, ()))
            if known_way != way:
                sent = list(translate(message, self))
                if not (message.images or any("images" in call for call in message.calls)):  # too large to keep
                    vars(message)["_sent"] = way, sent
            yield from sent

    def opaque(self, message: Message) -> Any:
        return message.opaque if message.made_by == self.model.identity and message.id > self.plain_until else None

    def seen(self, text: str, shown: Sequence[Image]) -> tuple[str, list[Image]]:
        """A model that cannot see gets words in place of images."""
        if not shown or self.model.sees_images:
            return text, list(shown)
        said = (
            image.get("said", "You cannot see it: the user has chosen no model to describe images.") for image in shown
        )
        return "\n".join([text, *(f"<image>{words}</image>" for words in said)]), []

    def from_user(self, message: Message) -> tuple[str, list[Image]]:
        """What goes under the user's role for a message: itself or, for a reply, the images that its tools returned."""
        if message.role == Message.Role.ASSISTANT:
            shown = [image for call in message.calls for image in call.get("images", ())]
            return self.seen("From your tools:", shown) if shown else ("", [])
        if message.role != Message.Role.USER:
            return f"<{message.role}>{message.text}</{message.role}>", []
        context = f"<context>\n{message.context}\n</context>\n\n" if message.context else ""
        return self.seen(context + message.text, message.images)


@dataclass
class Reply:
    """What a stream brought besides its text. Of its `input` tokens, some were `cached` and some `written` to the cache."""

    calls: list[ToolCall] = field(default_factory=list)
    opaque: Any = None
    stop: Literal["end", "length", "refusal"] | None = None  # None if the stream broke off
    usage: dict[str, int] = field(default_factory=dict)


class StreamError(Exception):
    """The provider sent an error in place of the rest of a reply."""


def data_url(image: Image) -> str:
    return f"data:{image['type']};base64,{images.encoded(image['hash'])}"


def as_object(arguments: str) -> Json:
    """A call's arguments for the history, where they must be an object even if the model wrote none."""
    try:
        parsed = json.loads(arguments.strip() or "{}")
    except ValueError, RecursionError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {"unparsable": arguments[:500]}


def valid(arguments: str) -> str:
    """Servers that parse the history would refuse every later request over one broken call."""
    return (
        arguments if "unparsable" not in (parsed := as_object(arguments)) and arguments.strip() else json.dumps(parsed)
    )


def plain_id(message: Message, index: int) -> str:
    """For a call that another model made, whose own id may be too long, repeated, or hold characters that are refused."""
    return f"call_{message.id}_{index}"


def plain_name(call: ToolCall) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "_", call["name"])[:64] or "unnamed"
