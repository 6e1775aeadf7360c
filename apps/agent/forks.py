"""Copying a chat up to a message."""

from django.db import transaction

from apps.agent import events
from apps.agent.models import Chat, Message


def copy_messages(source: Chat, target: Chat, last: int) -> None:
    """The copies belong to no run. A reply that is still being written or carried out is left behind."""
    kept = source.messages.filter(id__lte=last, set_aside=False, complete=True)
    messages = [message for message in kept if all("result" in call for call in message.calls)]
    ids = [message.id for message in messages]
    for message in messages:
        message.pk, message.chat, message.run, message.key, message.revision = None, target, None, "", 1
    Message.objects.bulk_create(messages)
    for summary in (message for message in messages if message.covers):
        summary.covers = max((m.id for m, old in zip(messages, ids, strict=True) if old <= summary.covers), default=0)
        summary.save(update_fields=["covers"])
    for output in source.outputs.all():
        target.outputs.create(handle=output.handle, text=output.text)
    events.emit(target)


@transaction.atomic
def fork(chat: Chat, last: int | None = None) -> Chat:
    """Approvals and subagents stay with the original."""
    same = {name: getattr(chat, name) for name in ("owner", "mode", "model_id", "thinking", "todos", "calibration")}
    state = {name: value for name, value in chat.state.items() if name not in ("agents", "plain_until")}
    copy = Chat.objects.create(**same, state=state, title=f"{chat.title[:190]} (fork)")
    copy_messages(chat, copy, last or 2**62)
    events.announce(copy)
    return copy
