"""Advances a run from whatever its rows say, until the model has no more to do."""

import logging

from apps.agent import events, leases, wires
from apps.agent.leases import Lease, LeaseLostError
from apps.agent.models import Chat, Message, Provider, Run, ToolCall
from apps.agent.streaming import Stream, storable
from apps.core import registry
from apps.core.errors import EXPECTED, RefusedError
from apps.core.registry import Answer, Call

log = logging.getLogger(__name__)
MAX_ROUNDS = 50
PERSONA = "You are ATRI, a musician's collaborator. Answer in the user's language, briefly, and say what you did."
NO_PROVIDER = "No model is set up. The owner can add one at /admin/agent/provider/."
UNKNOWN = "ATRI restarted during this call, so it may or may not have happened. Check before you repeat it."
ENDINGS = {"length": "The reply reached the model's length limit.", "refusal": "The model declined to go on."}


def advance(run_id: int) -> None:
    with leases.hold(run_id) as lease:
        if not lease:
            return
        try:
            while _step(lease):
                pass
        except LeaseLostError:
            raise
        except Exception as error:
            if not isinstance(error, EXPECTED):
                log.exception("Run %s failed", run_id)
            notice = (
                str(error) if isinstance(error, EXPECTED) else "The turn failed through a fault in ATRI. See its log."
            )
            with lease.step() as chat:
                leases.end(chat, lease.run, Run.Status.FAILED, storable(notice))


def _step(lease: Lease) -> bool:
    with lease.step() as chat:
        own = list(lease.run.messages.all())
        replies = [message for message in own if message.role == Message.Role.ASSISTANT]
        last = replies[-1] if replies else None
        if last and last is own[-1] and last.complete and not last.calls:
            leases.end(chat, lease.run, Run.Status.DONE, ENDINGS.get(last.usage.get("stop"), ""))
            return False
    waiting = [call for call in last.calls if "result" not in call] if last else []
    if last and waiting:
        _use_tool(lease, chat, last, waiting[0])
    elif len(replies) >= MAX_ROUNDS:
        raise RefusedError(f"The turn reached its limit of {MAX_ROUNDS} rounds. Send a message to go on.")
    else:
        _ask(lease, last if last and not last.complete else None)
    return True


def _ask(lease: Lease, unfinished: Message | None) -> None:
    """A reply that a restart cut short is asked for again, in its place."""
    if not (provider := Provider.chosen()):
        raise RefusedError(NO_PROVIDER)
    with lease.step() as chat:
        message = unfinished or Message(chat=chat, run=lease.run, role=Message.Role.ASSISTANT, complete=False)
        message.text, message.thinking, message.made_by = "", "", provider.identity
        events.emit(chat, message)
    history = [earlier for earlier in chat.messages.filter(id__lt=message.id) if earlier.text.strip() or earlier.calls]
    request = wires.Request("\n\n".join([PERSONA, *registry.PROMPT_SECTIONS]), history, registry.offered(chat.state))
    with Stream(lease, message) as stream:
        reply = wires.ask(provider, request, stream.add)
    with lease.step() as chat:
        message.calls, message.opaque, message.complete = reply.calls, reply.opaque, True
        message.usage = {**reply.usage, "stop": reply.stop}
        events.emit(chat, message)


def _use_tool(lease: Lease, chat: Chat, message: Message, asked: ToolCall) -> None:
    """A song edit commits with its result. Any other change is marked as started first, and never made twice."""
    model = message.made_by.split(" ", 2)[2]
    key, provenance = (
        f"message {message.id}.{message.calls.index(asked)}",
        {"prompt": lease.run.prompt, "call": asked["id"]},
    )
    call = Call(chat.owner, model, key, f"run {lease.run.id}", dict(chat.state), provenance | {"tool": asked["name"]})
    tool = registry.TOOLS.get(asked["name"])
    answer = Answer(UNKNOWN, True) if asked.get("started") else None
    if tool and not tool.is_atomic and not answer:
        if tool.touches:
            with lease.step() as locked:
                asked["started"] = True
                events.emit(locked, message)
        answer = registry.run_tool(call, asked["name"], asked["arguments"])
    with lease.step() as locked:
        answer = answer or registry.run_tool(call, asked["name"], asked["arguments"])
        asked.update({"result": storable(answer.text), "is_error": answer.is_error, "cards": call.cards})
        locked.state |= {name: value for name, value in call.state.items() if chat.state.get(name) != value}
        events.emit(locked, message)
