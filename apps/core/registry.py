"""What apps and extensions offer the agent. Each app fills this from its own `tools.py`."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction
from pydantic import ValidationError

from apps.core.errors import EXPECTED, MissingError, describe_invalid
from apps.core.tooling import MAX_ANSWER, Access, Answer, Call, Json, Tool, Touch, Waiting

log = logging.getLogger(__name__)


class Prompt(str):
    """What a slash command returns to start a turn. The model gets it beside what the user wrote."""


@dataclass(frozen=True)
class Role:
    """A kind of subagent. With no `tools`, it has all of its parent's. Both lists take patterns, such as `midi_*`."""

    name: str
    description: str
    prompt: str
    tools: list[str] | None = None
    denied: list[str] = field(default_factory=list)
    rounds: int = 25
    model: str = ""


TOOLS: dict[str, Tool] = {}
GROUPS: dict[str, str] = {}  # what each group of tools is for
COMMANDS: dict[str, Callable[[Call, str], str]] = {}  # the first line of a docstring is its help
PROMPT_SECTIONS: list[str | Callable[[Call], str]] = []  # alike from turn to turn, so that providers can cache them
TURN_HOOKS: list[Callable[[Call], str]] = []  # each says how things stand as a turn starts
END_HOOKS: list[Callable[[Call], None]] = []  # called in the transaction that ends a turn well
REWIND_HOOKS: list[Callable[[Call], None]] = []  # each takes back what the turn of `call.group` did
GUARDS: list[Callable[[Call, Tool, Access], None]] = []  # each may refuse a call, or make it wait
ADAPTERS: list[Callable[[], Awaitable[None]]] = []  # each links a chat service to the agent, for as long as ATRI runs
# What differs from user to user.
TOOL_SOURCES: list[Callable[[Any], Iterable[Tool]]] = []
ROLE_SOURCES: list[Callable[[Any], Iterable[Role]]] = []
COMMAND_SOURCES: list[Callable[[Any], dict[str, Callable[[Call, str], str]]]] = []


def tool[F: Callable[..., Any]](
    *touches: Touch, group: str = "", only_in_chat: bool = False, access: Callable[[Call, Json], Access] | None = None
) -> Callable[[F], F]:
    """Declare a tool: a typed function of a Call and its arguments. One that touches nothing only reads."""

    def declare(function: F) -> F:
        name, description = function.__name__.rstrip("_"), inspect.cleandoc(function.__doc__ or "")
        TOOLS[name] = Tool(name, description, function, touches, access, group, only_in_chat)
        return function

    return declare


def command[F: Callable[..., Any]](function: F) -> F:
    """Declare a slash command: a function of a Call and the rest of the line, which returns what to show."""
    COMMANDS[function.__name__.rstrip("_")] = function
    return function


def into[F: Callable[..., Any]](hooks: list[Any]) -> Callable[[F], F]:
    def declare(function: F) -> F:
        hooks.append(function)
        return function

    return declare


def tools_of(user: Any) -> dict[str, Tool]:
    return {each.name: each for source in TOOL_SOURCES for each in source(user)} | TOOLS


def commands_of(user: Any) -> dict[str, Callable[[Call, str], str]]:
    return {name: each for source in COMMAND_SOURCES for name, each in source(user).items()} | COMMANDS


def prompt_for(call: Call) -> str:
    return "\n\n".join(filter(None, (each if isinstance(each, str) else each(call) for each in PROMPT_SECTIONS)))


class Ready(NamedTuple):
    """A call that has passed every guard."""

    call: Call
    tool: Tool
    given: Json
    access: Access

    def run(self) -> Answer:
        outcome = _answering(transaction.atomic(self._outcome) if self.access.is_atomic else self._outcome)
        if isinstance(outcome, Waiting):
            raise outcome
        return outcome

    def _outcome(self) -> Answer | Waiting:
        """What a tool did before it began to wait is kept."""
        try:
            return Answer(self.tool.function(self.call, **self.given))
        except Waiting as waiting:
            return waiting


def prepare(call: Call, name: str, arguments: str) -> Ready | Answer:
    """Checks a call, and answers it if it may not run."""

    def check() -> Ready:
        if not (found := TOOLS.get(name) or tools_of(call.user).get(name)):
            raise MissingError(f'There is no tool "{name}". Use one of: {", ".join(TOOLS)}.')
        given = found.parse(arguments)
        access = found.access(call, given) if found.access else Access(*found.touches)
        for guard in GUARDS:
            guard(call, found, access)
        return Ready(call, found, given, access)

    return _answering(check)


def run_tool(call: Call, name: str, arguments: str) -> Answer:
    """For callers that cannot wait for a person."""
    try:
        ready = prepare(call, name, arguments)
        text, is_error = ready.run() if isinstance(ready, Ready) else ready
    except Waiting as waiting:
        return Answer(str(waiting), True)
    return Answer(text[:MAX_ANSWER] + "\n(Cut short. Ask for less at a time.)" * (len(text) > MAX_ANSWER), is_error)


def _answering(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Waiting:
        raise
    except ValidationError as error:
        return Answer(f"Bad arguments, so nothing was done. {describe_invalid(error.errors())}", True)
    except (*EXPECTED, OSError) as error:
        return Answer(str(error), True)
    except Exception:
        log.exception("A tool failed")
        return Answer("The tool failed through a fault in ATRI. The server's log has the details.", True)
