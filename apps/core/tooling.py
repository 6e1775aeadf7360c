"""What a tool is, and how one is called."""

import inspect
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter, create_model

from apps.core.errors import RefusedError

# "chat" is the chat's own state. "web" only reads, but tells others what it asks for. "outside" is anything else.
Touch = Literal["song", "projects", "chat", "playback", "files", "shell", "web", "outside"]
Json = dict[str, Any]
MAX_ANSWER = 24_000


@dataclass
class Call:
    """Who calls a tool. A tool may change `state`, which lasts as long as the chat or the MCP session."""

    user: Any
    agent: str
    key: str  # the same when the same call is made again
    group: str  # calls that share one are undone together
    state: Json = field(default_factory=dict)
    provenance: Json = field(default_factory=dict)
    folder: Path | None = None  # set only for the owner's own commands, whose paths may lead anywhere
    cards: list[Json] = field(default_factory=list)  # for the chat to show with the answer
    images: list[bytes] = field(default_factory=list)  # for the model to see with the answer
    chat: Any = None  # None over MCP
    text: str = ""  # what the user wrote, for turn hooks
    answer: Json | None = None  # to what this call waited for
    stopped: threading.Event = field(default_factory=threading.Event)

    def check(self, *_: object) -> None:
        """Long work calls this often, so that Stop ends it."""
        if self.stopped.is_set():
            raise RefusedError("The turn was stopped.")


def load_group(state: Json, group: str) -> None:
    """From now on, the chat with this state is shown that group's tools."""
    state["groups"] = list(dict.fromkeys([*state.get("groups", ()), group]))


class Answer(NamedTuple):
    text: str
    is_error: bool = False


class Waiting(Exception):
    """Parks the turn. The tool is called again, with the same key, when there is an answer."""

    def __init__(self, kind: str, **details: Any) -> None:
        super().__init__("This needs the user's approval, so call it as a tool of its own.")
        self.card = {"kind": kind, **details}


class Access:
    """What one call touches. Permission rules match its `subjects`, such as paths, commands or a domain.

    `preview` gives the cards that a person is shown when they are asked.
    """

    def __init__(
        self,
        *touches: Touch,
        subjects: tuple[str, ...] = (),
        always_asks: bool = False,
        preview: Callable[[], list[Json]] = list,
    ) -> None:
        self.touches, self.subjects, self.always_asks, self.preview = frozenset(touches), subjects, always_asks, preview

    @property
    def only_reads(self) -> bool:
        return self.touches <= {"web"}

    @property
    def is_atomic(self) -> bool:
        """Whether all that it changes is in the database, and quick enough to commit with its answer."""
        return bool(self.touches) and self.touches <= {"song", "chat"}


@dataclass
class Tool:
    name: str
    description: str
    function: Callable[..., str]
    touches: tuple[Touch, ...] = ()  # at most
    access: Callable[[Call, Json], Access] | None = None  # for given arguments
    group: str = ""  # a model is shown such a tool only once it has loaded the group
    only_in_chat: bool = False
    foreign_schema: Json | None = None  # for a tool that checks its arguments itself

    def parse(self, arguments: str) -> Json:
        """`arguments` is JSON as the model wrote it."""
        if self.foreign_schema is not None:
            return TypeAdapter(Json).validate_json(arguments.strip() or "{}")
        return dict(self._arguments.model_validate_json(arguments.strip() or "{}"))

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        fields: Json = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters}
        return create_model(self.name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)

    @cached_property
    def schema(self) -> Json:
        if self.foreign_schema is not None:
            return self.foreign_schema
        schema = self._arguments.model_json_schema()
        return _plain(schema, schema.pop("$defs", {}))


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
