"""What apps offer the agent. Each app fills this from its own `tools.py`."""

import inspect
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from django.db import transaction
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from apps.core.errors import EXPECTED, describe_invalid

log = logging.getLogger(__name__)
F = TypeVar("F", bound=Callable[..., str])
Touch = Literal["song", "projects", "files", "transport"]
MAX_ANSWER = 24_000


@dataclass
class Call:
    """Who calls a tool. A tool may change `state`, which lasts as long as the chat or the MCP session."""

    user: Any
    agent: str
    key: str  # the same when the same call is made again
    group: str  # calls that share one are undone together
    state: dict[str, Any] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)
    folder: Path | None = None  # set only for the owner's own commands, whose paths may lead anywhere
    cards: list[dict[str, Any]] = field(default_factory=list)  # for the chat to show with the answer


class Answer(NamedTuple):
    text: str
    is_error: bool = False


@dataclass
class Tool:
    function: Callable[..., str]
    touches: frozenset[Touch]
    group: str = ""  # a model is shown such a tool only once it has loaded the group
    only_in_chat: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    @property
    def is_atomic(self) -> bool:
        """Whether all that it changes is in the database, and quick enough to commit with its answer."""
        return self.touches == {"song"}

    @cached_property
    def arguments(self) -> type[BaseModel]:
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        return _plain(schema, schema.pop("$defs", {}))


TOOLS: dict[str, Tool] = {}
PROMPT_SECTIONS: list[str] = []  # the same in every request, so that providers can cache them
TURN_HOOKS: list[Callable[[Call], str]] = []  # each says how things stand as a turn starts


def tool(*touches: Touch, group: str = "", only_in_chat: bool = False) -> Callable[[F], F]:
    """Declare a tool: a typed function of a Call and its arguments. One that touches nothing only reads."""

    def declare(function: F) -> F:
        TOOLS[function.__name__] = Tool(function, frozenset(touches), group, only_in_chat)
        return function

    return declare


def offered(state: dict[str, Any]) -> list[Tool]:
    """Loaded groups come last, so that what precedes them in a request stays the same."""
    return [each for group in ("", *state.get("groups", ())) for each in TOOLS.values() if each.group == group]


def turn_hook(function: F) -> F:
    TURN_HOOKS.append(function)
    return function


def run_tool(call: Call, name: str, arguments: str) -> Answer:
    """`arguments` is JSON as the model wrote it."""
    if not (found := TOOLS.get(name)):
        return Answer(f'There is no tool "{name}". Use one of: {", ".join(TOOLS)}.', True)
    try:
        given = dict(found.arguments.model_validate_json(arguments.strip() or "{}"))
    except ValidationError as error:
        return Answer(f"Bad arguments, so nothing was done. {describe_invalid(error.errors())}", True)
    try:
        text = (transaction.atomic(found.function) if found.is_atomic else found.function)(call, **given)
    except ValidationError as error:
        return Answer(f"Bad arguments, so nothing was done. {describe_invalid(error.errors())}", True)
    except (*EXPECTED, OSError) as error:
        return Answer(str(error)[:MAX_ANSWER], True)
    except Exception:
        log.exception("The tool %s failed", name)
        return Answer("The tool failed through a fault in ATRI. The server's log has the details.", True)
    return Answer(text if len(text) <= MAX_ANSWER else f"{text[:MAX_ANSWER]}\n(Cut short. Ask for less at a time.)")


def _plain(schema: Any, definitions: dict[str, Any]) -> Any:
    """Without references, titles or null alternatives, which small models and some servers trip over."""
    if isinstance(schema, list):
        return [_plain(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if "$ref" in schema:
        return _plain(definitions[schema.pop("$ref").rpartition("/")[2]] | schema, definitions)
    if len(options := [option for option in schema.get("anyOf", []) if option != {"type": "null"}]) == 1:
        del schema["anyOf"]
        return _plain(options[0] | schema, definitions)
    return {
        key: {name: _plain(each, definitions) for name, each in value.items()}
        if key == "properties"
        else _plain(value, definitions)
        for key, value in schema.items()
        if key not in ("title", "maxLength") and value is not None and not _is_noise(key, value)
    }


def _is_noise(key: str, value: Any) -> bool:
    """Limits that no sensible call comes near. They are still enforced."""
    return (key, value) == ("additionalProperties", False) or (key.lower().endswith("imum") and abs(value) > 10_000)
