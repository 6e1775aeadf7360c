"""Starting and stopping turns."""

from typing import Any

from django.db import transaction

from apps.agent import events, leases
from apps.agent.models import Chat, Message, Run
from apps.agent.tasks import advance_run
from apps.core import registry


def say(chat: Chat, text: str, key: str, state: dict[str, Any]) -> None:
    """Start a turn, or steer the one that is running. `state` is what the user's page tells the tools."""
    steering = chat.runs.filter(status=Run.Status.ACTIVE).exists()
    call = registry.Call(chat.owner, "", key, "", chat.state | state | {"steering": steering})
    context = "\n".join(filter(None, (hook(call) for hook in registry.TURN_HOOKS)))
    with transaction.atomic():
        chat = events.lock(chat.id)
        if chat.messages.filter(key=key).exists():
            return
        prompt = " ".join(text.split())[:200]
        run, is_new = chat.runs.get_or_create(
            status=Run.Status.ACTIVE, defaults={"prompt": prompt, "held_until": leases.expiry()}
        )
        chat.title, chat.state = chat.title or prompt[:80], call.state
        events.emit(chat, Message(chat=chat, run=run, role=Message.Role.USER, key=key, text=text, context=context))
        if is_new:
            advance_run.delay_on_commit(run.id)


@transaction.atomic
def stop(chat: Chat) -> None:
    """Takes effect at once: without its lease, the worker can write nothing more."""
    chat = events.lock(chat.id)
    if run := chat.runs.filter(status=Run.Status.ACTIVE).first():
        leases.end(chat, run, Run.Status.STOPPED, "The user stopped this turn.")
