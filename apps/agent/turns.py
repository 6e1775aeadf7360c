"""What a person does to a chat: write, answer, stop, and try again."""

import re
from typing import Annotated, Any, Literal

from django.db import transaction
from ninja import Schema
from pydantic import Field

from apps.accounts.auth import active_user
from apps.accounts.models import User
from apps.agent import attachments, events, permissions, runs
from apps.agent.models import Chat, Message, Mode, Preferences, Run, ToolCall
from apps.core import registry
from apps.core.attended import give_way
from apps.core.errors import ForbiddenError, MissingError, RefusedError, StaleError
from apps.core.prepared import prepared
from apps.core.text import Count, Line, Text
from apps.core.tooling import Call

COMMAND = re.compile(r"/([\w:-]+)(?:\s+(.*))?", re.DOTALL)
MODES = {
    Mode.CHAT.value: "Mode: Chat. You have no tools but change_mode.",
    Mode.PLAN.value: "Mode: Plan. Only read. When your plan is ready, put it to the user with change_mode.",
}
_sent = prepared(lambda chat, key: Message.objects.filter(chat=chat, key=key).order_by().values_list("id"))


class Response(Schema):
    """To a call that waits. `text` is the answer, the remark or, for "edit", the new arguments as JSON."""

    message: Count
    call: Line
    decision: Literal["once", "chat", "edit", "reject", "respond"]
    text: Text = ""
    choices: Annotated[list[Line], Field(max_length=20)] = []


def new_chat(user: User, **fields: Any) -> Chat:
    return Chat.objects.create(owner=user, **{"thinking": Preferences.of(user).thinking} | fields)


@transaction.atomic
def inform(chat: Chat, text: str) -> None:
    events.emit(events.lock(chat.id), Message(chat=chat, role=Message.Role.INFO, text=text))


def say(chat: Chat, text: str, key: str, state: dict[str, Any], files: list[str] | None = None) -> Chat:
    """Run a slash command, start a turn, or steer the one that is running. `state` is what the user's page tells the tools.

    Returns the chat to go on in.
    """
    if not active_user(chat.owner_id):
        raise ForbiddenError("This account is disabled.")
    if chat.parent_id and not chat.run:
        raise RefusedError("This agent has ended. Write in the chat that started it.")
    if _sent(chat.id, key):
        return chat
    call = Call(chat.owner, "", key, "", chat.state | state | {"steering": bool(chat.run)}, chat=chat, text=text)
    if call.state.get("skills") and not call.state["steering"]:
        call.state["skills"] = {}  # what they allowed and denied held for their own turn
    before, message, notes = dict(chat.state), Message(chat=chat, role=Message.Role.USER, key=key, text=text), []
    if named := COMMAND.fullmatch(text.strip()):
        if not (command := registry.commands_of(chat.owner).get(named[1].lower())):
            raise MissingError(f"There is no command /{named[1]}. /help lists them.")
        with transaction.atomic():
            call.chat = chat = events.lock(chat.id)
            shown = command(call, (named[2] or "").strip())
            info = Message(chat=chat, role=Message.Role.INFO, key=key, text=shown)
            events.emit(chat, *[info] * bool(shown and not isinstance(shown, registry.Prompt)))
        if not isinstance(shown, registry.Prompt):
            return call.chat
        notes.append(str(shown))
    notes += [
        MODES.get(chat.mode, ""),
        chat.goal and f"The goal, until you call goal to say that it is met: {chat.goal}",
    ]
    for hook in registry.TURN_HOOKS:
        give_way()
        notes.append(hook(call))
    message.context = "\n".join(filter(None, [*notes, attachments.attach(call, message, files or [])]))
    with transaction.atomic():
        chat = events.lock(chat.id)
        if not _sent(chat.id, key):
            chat.state |= {name: value for name, value in call.state.items() if value != before.get(name)}
            chat.title, message.run = chat.title or " ".join(text.split())[:80], chat.run or runs.begin(chat, text)
            events.emit(chat, *_interrupt(chat, message.run), message)
    return chat


def _interrupt(chat: Chat, run: Run) -> list[Message]:
    """A message ends whatever the turn was waiting for."""
    if run.status == Run.Status.ACTIVE:
        return []
    runs.wake(chat, run)
    last = run.messages.filter(role=Message.Role.ASSISTANT).last()
    assert last
    for asked in last.calls:
        if (waiting := asked.pop("waiting", None)) and waiting["kind"] == "agents":
            asked["result"] = (
                f"Agents {waiting['ids']} are still working, but the user has written. You will hear from them."
            )
            asked["is_error"] = False
        elif "result" not in asked:
            if waiting and waiting["kind"] != "question":
                _log(chat, asked, waiting, "respond")
            asked.update({"result": "Not done: the user wrote a message instead.", "is_error": True})
    return [last]


@transaction.atomic
def respond(chat: Chat, response: Response) -> None:
    root = events.lock(chat.parent_id or chat.id)
    chat = events.lock(chat.id) if chat.parent_id else root
    message, run, decision = chat.messages.filter(id=response.message).first(), chat.run, response.decision
    asked = next((c for c in (message.calls if message else ()) if c["id"] == response.call and "waiting" in c), None)
    if not (asked and message and run and run.status == Run.Status.ASKING):
        raise StaleError("That has been answered already.")
    waiting = asked.pop("waiting")
    if waiting["kind"] != "question":
        _log(chat, asked, waiting, decision)
    if waiting["kind"] == "question" and decision != "reject":
        asked["answer"] = asked.get("answer", {}) | {"words": [*response.choices, *filter(None, [response.text])]}
    elif decision in ("reject", "respond"):
        asked.update({"result": f"The user said no. {response.text}".strip(), "is_error": True})
    else:
        asked["answer"] = asked.get("answer", {}) | {"approved": True, waiting["kind"]: True}
        if decision == "edit":
            asked["edited"] = response.text
        elif decision == "chat" or waiting.get("asks_once"):
            root.approved += [[asked["name"], subject] for subject in waiting.get("remembered", ())]
            root.save(update_fields=["approved"])
    runs.wake(chat, run)
    events.emit(chat, message)


def _log(chat: Chat, asked: ToolCall, waiting: dict[str, Any], decision: str) -> None:
    subject = "; ".join(waiting.get("subjects", ())) or asked["arguments"]
    permissions.record(Call(chat.owner, "", "", "", chat=chat), asked["name"], subject, decision, "user")


@transaction.atomic
def stop(chat: Chat, notice: str = "The user stopped this turn.") -> None:
    """Takes effect at once: without its lease, the worker can write nothing more."""
    chat = events.lock(chat.id)
    if run := chat.run:
        runs.end(chat, run, Run.Status.STOPPED, notice)


def stop_all(user: User, project: int | None, **_: Any) -> None:
    """The user has lost a project, or their account."""
    for chat in user.chats.filter(runs__status__in=Run.OPEN).order_by("id"):
        if project is None or chat.state.get("project") == project:
            stop(chat, "The turn was stopped, because your access was taken away.")


def rewind(chat: Chat, message_id: int, text: str | None, key: str, state: dict[str, Any]) -> None:
    """Send a message again, as it was or changed. What followed it is set aside, and its song edits are undone."""
    if _sent(chat.id, key):
        return
    with transaction.atomic():
        chat = events.lock(chat.id)
        if not (first := chat.messages.filter(id=message_id, role=Message.Role.USER, set_aside=False).first()):
            raise MissingError("That message does not exist.")
        stop(chat, "")
        chat = events.lock(chat.id)
        later = list(chat.messages.filter(id__gte=first.id, set_aside=False))
        earlier = chat.messages.filter(id__lt=first.id, run__isnull=False).values("run")
        for run in chat.runs.filter(id__in={m.run_id or 0 for m in later}).exclude(id__in=earlier).order_by("-id"):
            for hook in registry.REWIND_HOOKS:
                hook(Call(chat.owner, "", f"{key} {run.id}", run.group))
        for message in later:
            message.set_aside = True
        events.emit(chat, *later)
        say(chat, text or first.text, key, state, first.files)
