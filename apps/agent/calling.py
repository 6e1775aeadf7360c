"""Carrying out a reply's tool calls: reads side by side, the rest in order."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from copy import deepcopy
from dataclasses import dataclass

from django.db import connection

from apps.agent import context, events, images, runs
from apps.agent.models import Chat, Message, Run, ToolCall
from apps.agent.turn import Turn
from apps.core import registry
from apps.core.background import POLL_SECONDS
from apps.core.errors import RefusedError
from apps.core.registry import Ready
from apps.core.text import storable
from apps.core.tooling import Answer, Call, Waiting

MOST_AT_ONCE, LONGEST_RESULT = 8, 2_000_000
UNKNOWN = "ATRI restarted during this call, so it may or may not have happened. Check before you repeat it."


@dataclass
class Job:
    asked: ToolCall
    call: Call
    outcome: Ready | Answer | Waiting
    began: float = 0
    seconds: float = 0

    @property
    def only_reads(self) -> bool:
        return isinstance(self.outcome, Ready) and self.outcome.access.only_reads

    def run(self) -> None:
        self.began = time.time()
        try:
            self.outcome = self.outcome.run() if isinstance(self.outcome, Ready) else self.outcome
        except Waiting as waiting:
            self.outcome = waiting
        self.seconds = time.time() - self.began


def use_tools(turn: Turn, message: Message) -> bool:
    """The next call, or the next few that only read. False if the run now waits.

    A song edit commits with its result. Any other change is marked as begun first, and is never made twice.
    """
    turn.check_time()
    first, *others = (index for index, asked in enumerate(message.calls) if "result" not in asked)
    jobs = [_prepare(turn, message, first)]
    for index in others[: MOST_AT_ONCE - 1] if jobs[0].only_reads else ():
        tool = turn.tools.get(message.calls[index]["name"])
        if not tool or set(tool.touches) - {"web"} or not (job := _prepare(turn, message, index)).only_reads:
            break
        jobs.append(job)
    if isinstance(ready := jobs[0].outcome, Ready) and not ready.access.is_atomic:
        if not ready.access.only_reads:
            with turn.lease.step() as chat:
                jobs[0].asked["began"] = time.time()
                events.emit(chat, message)
        _run_aside(turn, jobs)
    with turn.lease.step() as chat:
        for job in jobs:
            if isinstance(job.outcome, Ready):
                job.call.chat = chat
                job.run()
            _record(turn, chat, job)
        if isinstance(waiting := jobs[0].outcome, Waiting):
            runs.move(chat, turn.run, Run.Status.WAITING if waiting.card["kind"] == "agents" else Run.Status.ASKING)
        events.emit(chat, message)
    return not isinstance(waiting, Waiting)


def _prepare(turn: Turn, message: Message, index: int) -> Job:
    asked, chat, run = message.calls[index], turn.chat, turn.run
    provenance = {"prompt": (run.parent or run).prompt, "call": asked["id"], "tool": asked["name"], "chat": chat.id}
    call = Call(chat.owner, message.model_name, f"message {message.id}.{index}", run.group)
    call.state, call.provenance, call.chat, call.answer = deepcopy(chat.state), provenance, chat, asked.get("answer")
    if "began" in asked:
        return Job(asked, call, Answer(UNKNOWN, True))
    try:
        return Job(asked, call, registry.prepare(call, asked["name"], asked.get("edited", asked["arguments"])))
    except Waiting as waiting:
        return Job(asked, call, waiting)


def _run_aside(turn: Turn, jobs: list[Job]) -> None:
    """On threads of their own, so that Stop and the time limit need not wait for them."""

    def run(job: Job) -> None:
        try:
            job.run()
        finally:
            connection.close()

    pool = ThreadPoolExecutor(len(jobs), "tool")
    try:
        running = [pool.submit(run, job) for job in jobs]
        while wait(running, POLL_SECONDS).not_done:
            turn.check_time()
        for each in running:
            each.result()
    finally:
        pool.shutdown(wait=False)
        for job in jobs:
            job.call.stopped.set()


def _record(turn: Turn, chat: Chat, job: Job) -> None:
    asked, call = job.asked, job.call
    for name, value in call.state.items():
        if value != (old := turn.chat.state.get(name)):
            now = chat.state.get(name)  # reads that ran side by side may each have added to one dictionary
            is_added_to = isinstance(value, dict) and isinstance(now, dict) and now != old
            chat.state[name] = now | value if is_added_to else value
    asked["cards"] = call.cards
    if isinstance(job.outcome, Waiting):
        asked["waiting"] = job.outcome.card
    elif isinstance(job.outcome, Answer):
        edited = f"The user changed the arguments to {asked['edited']}\n" if "edited" in asked else ""
        text = storable(edited + job.outcome.text[:LONGEST_RESULT]) or "(No output.)"
        asked.pop("waiting", None)
        asked["result"], asked["is_error"] = context.shortened(chat, text, turn.model.window), job.outcome.is_error
        asked["began"], asked["seconds"] = job.began or time.time(), job.seconds
        try:
            if call.images:
                asked["images"] = list(map(images.store, call.images))
        except RefusedError as error:
            asked["result"], asked["is_error"] = f"{asked['result']}\n{error}", True
