"""What every provider's wire format is translated from and to."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

from apps.agent.models import Message, Provider, ToolCall
from apps.core.errors import RefusedError
from apps.core.registry import Tool

Listener = Callable[[Literal["text", "thinking"], str], None]
NOT_RUN = "Not run: the turn ended first."


class ProviderError(RefusedError):
    pass


@dataclass
class Request:
    system: str
    messages: Sequence[Message]
    tools: Sequence[Tool]


@dataclass
class Reply:
    """What a stream brought besides its text."""

    calls: list[ToolCall] = field(default_factory=list)
    opaque: Any = None
    stop: Literal["end", "length", "refusal"] | None = None  # None if the stream broke off
    usage: dict[str, int] = field(default_factory=dict)


def ask(provider: Provider, request: Request, listener: Listener) -> Reply:
    """Each SDK takes a second or two to import, so that waits for its first use."""
    wire = import_module(f"{__name__}.{provider.kind}")
    try:
        reply = wire.stream(provider, request, listener)
    except wire.FAILURES as error:
        cause = str(error).replace(provider.key(), "[key]") if provider.sealed_key else str(error)
        raise ProviderError(f"{provider.name} ({provider.model}) failed: {cause[:1000] or 'no answer'}") from None
    if reply.stop is None:
        raise ProviderError(f"The reply from {provider.name} broke off. Send a message to go on.")
    return reply


def spoken(message: Message) -> str:
    """A user's message or a notice, as the model reads it."""
    if message.role == Message.Role.NOTICE:
        return f"<notice>{message.text}</notice>"
    return f"<context>\n{message.context}\n</context>\n\n{message.text}" if message.context else message.text


def as_object(arguments: str) -> dict[str, Any]:
    """A call's arguments for the history, where they must be an object even if the model wrote none."""
    try:
        parsed = json.loads(arguments.strip() or "{}")
    except ValueError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {"unparsable": arguments[:500]}
