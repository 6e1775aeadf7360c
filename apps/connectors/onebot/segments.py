"""OneBot 11's events and messages. A message comes as an array of segments or as a string with CQ codes."""

import base64
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from apps.core.text import storable
from apps.core.tooling import Json

LONGEST = 4000  # characters in one message
CODE = re.compile(r"\[CQ:([^,\[\]]+)((?:,[^\[\]]*)?)\]")
ESCAPES = {"&#91;": "[", "&#93;": "]", "&#44;": ",", "&amp;": "&"}
Number = Annotated[str, Field(pattern=r"^-?[0-9]{1,20}$")]


def _unescaped(text: str) -> str:
    return re.sub("|".join(ESCAPES), lambda found: ESCAPES[found[0]], text)


def _as_array(message: Any) -> Any:
    if not isinstance(message, str):
        return [message] if isinstance(message, dict) else message
    parts, found = CODE.split(message), []
    for at in range(0, len(parts), 3):
        found += [text(_unescaped(parts[at]))] * bool(parts[at])
        if at + 1 < len(parts):
            pairs = (pair.partition("=") for pair in parts[at + 2].split(",")[1:])
            found.append({"type": parts[at + 1], "data": {name: _unescaped(value) for name, _, value in pairs}})
    return found


def _as_strings(data: Json | None) -> Json:
    return {name: storable(str(value)) for name, value in (data or {}).items() if value is not None}


class Segment(BaseModel):
    type: Annotated[str, Field(max_length=40), AfterValidator(storable)]
    data: Annotated[Json | None, AfterValidator(_as_strings)] = None

    def __getitem__(self, name: str) -> str:
        return (self.data or {}).get(name, "")


class Said(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    message: Annotated[list[Segment], BeforeValidator(_as_array)]


class MessageEvent(Said):
    post_type: Literal["message"]
    message_type: Literal["private", "group"]
    self_id: Number
    user_id: Number
    message_id: Number
    group_id: Number | None = None  # a private message that was begun from a group has one too
    anonymous: Any = None

    @property
    def group(self) -> str:
        return self.group_id or "0" if self.message_type == "group" else ""

    @property
    def mentions_bot(self) -> bool:
        return any(each.type == "at" and each["qq"] == self.self_id for each in self.message)


def words_of(message: list[Segment], bot: str = "") -> str:
    """Without the mention of the bot, and without what is fetched: media and a quoted message."""

    def word(each: Segment) -> str:
        if each.type == "at":
            return "" if each["qq"] == bot else f"@{each['name'] or each['qq']} "
        if each.type in ("text", "image", "file", "record", "reply"):
            return each["text"] * (each.type == "text")
        return f"[face {each['id']}]" if each.type == "face" else f"[{each.type}]"

    return "".join(map(word, message)).strip()


def text(words: str) -> Json:
    return {"type": "text", "data": {"text": words}}


def inline(kind: str, content: bytes, **data: str) -> Json:
    """Never a path: the client may be on another machine, or in a container."""
    return {"type": kind, "data": {"file": f"base64://{base64.b64encode(content).decode()}", **data}}


def split(words: str) -> list[str]:
    """At a paragraph, a line, a sentence or a space, where one is near enough to the limit."""
    parts = []
    while len(words) > LONGEST:
        ends = (words.rfind(mark, LONGEST // 2, LONGEST) + len(mark) for mark in ("\n\n", "\n", "。", ". ", " "))
        end = next((end for end in ends if end > LONGEST // 2), LONGEST)
        parts.append(words[:end])
        words = words[end:]
    return [part for part in (*parts, words) if part.strip()]
