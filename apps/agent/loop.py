"""Advances a run from whatever its rows say, until the model has no more to do or must wait."""

import logging

from django.db import InterfaceError, OperationalError

from apps.agent import calling, context, events, leases, replying, runs, subagents
from apps.agent.leases import LeaseLostError
from apps.agent.models import Chat, Message, Mode, Run
from apps.agent.turn import OverBudgetError, Turn
from apps.core import registry
from apps.core.errors import EXPECTED
from apps.core.prepared import first
from apps.core.text import storable
from apps.core.tooling import Call

log = logging.getLogger(__name__)
ENDINGS = {"length": "The reply reached the model's length limit.", "refusal": "The model declined to go on."}
NUDGE = 'The goal is still open: {} Go on, or call goal with "met".'
MOST_NUDGES = 10


def advance(run_id: int) -> bool:
    """Whether it got the lease."""
    with leases.hold(run_id) as lease:
        if not lease:
            return False
        try:
            turn = Turn(lease, lease.chat())
            while _step(turn):
                turn.chat = lease.chat()
            turn.put_transcript_away()
        except LeaseLostError, InterfaceError, OperationalError:
            raise  # without the database, the lease lapses and the run resumes later
        except Exception as error:
            notice = str(error)
            if not isinstance(error, EXPECTED):
                log.exception("Run %s failed", run_id)
                notice = "The turn failed through a fault in ATRI. See its log."
            with lease.step() as chat:
                if isinstance(error, OverBudgetError) and chat.goal:
                    notice, chat.goal = f"{notice} The goal was given up: {chat.goal}", ""
                runs.end(chat, lease.run, Run.Status.FAILED, storable(notice))
    return True


def _step(turn: Turn) -> bool:
    """It looks without a lock, as every write checks the lease again."""
    latest, last = _ends(turn.transcript.refresh(turn.chat).of_run(turn.run.id))
    if last and last is latest and last.complete and not last.calls:
        with turn.lease.step() as locked:
            return locked.revision != turn.chat.revision or _finish(turn, locked, last)
    if not latest and turn.run.only_compacts:
        return _compact(turn)
    if last and any("result" not in call for call in last.calls):
        return calling.use_tools(turn, last)
    replying.reply(turn, last if last and not last.complete else None)
    return True


def _ends(own: list[Message]) -> tuple[Message | None, Message | None]:
    """A run's last message, and its last reply."""
    return first(own[-1:]), next((each for each in reversed(own) if each.role == Message.Role.ASSISTANT), None)


def _finish(turn: Turn, chat: Chat, last: Message) -> bool:
    """The model has said its last. The turn still hears from its subagents, and goes on towards a goal."""
    run, ending = turn.run, ENDINGS.get(last.usage.get("stop"), "")
    if chat.state.get("agents"):
        if news := subagents.news_for(run):
            events.emit(chat, runs.note(chat, run, news))
            return True
        if run.children.filter(status__in=Run.OPEN).exists():
            runs.move(chat, run, Run.Status.WAITING)
            events.emit(chat)
            return False
    if chat.goal and chat.mode == Mode.AGENT and not ending:
        nudge = NUDGE.format(chat.goal)
        if sum(message.text == nudge for message in turn.transcript.of_run(run.id)) >= MOST_NUDGES:
            raise OverBudgetError(f"{MOST_NUDGES} reminders")
        events.emit(chat, runs.note(chat, run, nudge))
        return True
    runs.end(chat, run, Run.Status.DONE, ending)
    for hook in registry.END_HOOKS:
        hook(Call(chat.owner, "", str(run.id), run.group, chat.state, chat=chat))
    return False


def _compact(turn: Turn) -> bool:
    is_done = context.summarise(turn, context.room_in(turn.model, turn.chat, 300), 0)
    with turn.lease.step() as chat:
        if turn.transcript.refresh(chat).of_run(turn.run.id):  # the user wrote meanwhile
            return True
        if not is_done:
            events.emit(chat, Message(chat=chat, role=Message.Role.INFO, text="There is nothing to summarise."))
        runs.end(chat, turn.run, Run.Status.DONE)
    return False
