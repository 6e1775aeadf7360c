"""What can lie on a board. Whatever is pinned from a chat is a copy, and outlasts that chat."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from apps.core.text import Count, Line, Text
from apps.playback.reports import Report
from apps.projects.sketches import Sketch

Key = Annotated[str, Field(pattern=r"^[\w .-]{1,100}$")]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Side = Annotated[float, Field(ge=100, le=4000)]


class ChatBlock(BaseModel):
    kind: Literal["chat"]
    id: Count


class CandidateBlock(BaseModel):
    kind: Literal["candidate"]
    id: Count


class BriefBlock(BaseModel):
    kind: Literal["brief"]


class SongBlock(BaseModel):
    """A song of the library."""

    kind: Literal["reference"]
    song: Count
    name: Line


class TextBlock(BaseModel):
    kind: Literal["note", "words", "reply"]
    text: Text


class CallBlock(BaseModel):
    kind: Literal["call"]
    name: Line
    text: Text


class EditBlock(BaseModel):
    kind: Literal["edit"]
    project: Count
    change: Count
    sketches: list[Sketch]


class ReportBlock(BaseModel):
    kind: Literal["report"]
    revision: Count
    report: Report


class Block(BaseModel):
    key: Key
    x: Coordinate
    y: Coordinate
    width: Side
    height: Side
    z: Count
    closed: bool
    source: Count | None = Field(None, description="The chat that it was pinned from")
    content: Annotated[
        ChatBlock | CandidateBlock | BriefBlock | SongBlock | TextBlock | CallBlock | EditBlock | ReportBlock,
        Field(discriminator="kind"),
    ]


class View(BaseModel):
    """The point in the middle, so that a screen of any size shows the same place."""

    x: Coordinate
    y: Coordinate
    zoom: Annotated[float, Field(ge=0.35, le=2.4)]
