"""Running turns without a worker."""

import threading
from uuid import uuid4

from django.db import connection

from apps.agent import loop, subagents, turns
from apps.agent.models import Chat, Run

WRITE = ("midi_write", {"track_id": 1, "score": "1-2: G2/1"})
ADD = ("track", {"action": "add", "instrument": "drums"})


def say(chat, text="Go", files=None):
    turns.say(Chat.objects.get(id=chat.id), text, uuid4().hex, {}, files)
    return chat.runs.last()


def settle():
    """As one worker would, until every run has ended or waits for a person."""
    while run := Run.objects.filter(status="active").first():
        loop.advance(run.id)
        if run.parent:
            subagents.hear(run.parent.chat_id)


def turn(chat, text="Go", files=None):
    say(chat, text, files)
    settle()
    chat.refresh_from_db()
    return chat.runs.last()


def waiting(chat):
    return next((message, call) for message in chat.messages.all() for call in message.calls if "waiting" in call)


def respond(chat, decision, **more):
    message, call = waiting(chat)
    turns.respond(chat, turns.Response(message=message.id, call=call["id"], decision=decision, **more))
    settle()
    chat.refresh_from_db()


def in_background(run):
    def advance():
        loop.advance(run.id)
        connection.close()

    thread = threading.Thread(target=advance)
    thread.start()
    return thread


def last_text(chat):
    return chat.messages.last().text


def results(chat):
    return [call.get("result") for message in chat.messages.all() for call in message.calls]
