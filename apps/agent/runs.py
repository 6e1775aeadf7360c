"""How a run begins, waits and ends. Each function takes its chat locked."""

from functools import partial

from celery import current_app
from django.db import transaction

from apps.agent import events, leases, timeline
from apps.agent.models import Chat, Message, Run
from apps.core.prepared import insert, update

Status = Run.Status


def queue(task: str, id: int) -> None:
    """If this is lost, `resume_runs` makes up for it."""
    transaction.on_commit(partial(current_app.send_task, f"apps.agent.tasks.{task}", [id]), robust=True)


def begin(chat: Chat, prompt: str, parent: Run | None = None, only_compacts: bool = False) -> Run:
    prompt = " ".join(prompt.split())[:200]
    insert(run := Run(chat=chat, prompt=prompt, parent=parent, only_compacts=only_compacts, held_until=leases.expiry()))
    queue("advance_run", run.id)
    events.announce(chat)
    return run


def wake(chat: Chat, run: Run) -> None:
    if run.status in (Status.ASKING, Status.WAITING):
        move(chat, run, Status.ACTIVE)
        queue("advance_run", run.id)


def move(chat: Chat, run: Run, status: str) -> None:
    """It gives up its lease, and so its worker."""
    update(Run(id=run.id, status=status, held_until=leases.expiry()), "status", "holder", "held_until")
    events.announce(chat)
    if chat.parent_id:
        queue("hear_from_agent", chat.parent_id)


def end(chat: Chat, run: Run, status: str, notice: str = "") -> None:
    """Keeps whatever its last reply had said. Its subagents end with it."""
    move(chat, run, status)
    changed = [] if status == Status.DONE else list(run.messages.filter(role=Message.Role.ASSISTANT).reverse()[:1])
    for message in changed:
        message.complete, message.trouble = True, ""
        for call in (call for call in message.calls if "result" not in call):
            call.pop("waiting", None)
            unknown = "The turn ended during this call, so it may have happened in part."
            call.update({"result": unknown if "began" in call else "Not run: the turn ended first.", "is_error": True})
    for child in run.children.filter(status__in=Run.OPEN) if chat.state.get("agents") else ():
        end(events.lock(child.chat_id), child, Status.STOPPED, "Its parent's turn ended.")
    events.emit(chat, *changed, *([note(chat, run, notice)] if notice else []))
    if not run.parent_id and timeline.is_traced():
        queue("trace_run", run.id)


def note(chat: Chat, run: Run | None, text: str) -> Message:
    return Message(chat=chat, run=run, role=Message.Role.NOTICE, text=text)
