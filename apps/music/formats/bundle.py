"""Our own .atri: a zip of song.json and the files that the song needs. docs/files.md describes it."""

import json
import re
import zipfile
from typing import IO, Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from apps.music.errors import MusicError
from apps.music.formats.archives import Archive, pack
from apps.music.records import Automation, Clip, Device, Head, Track
from apps.music.rows import DTYPES, MAX_ROWS
from apps.music.song import Counters, Song

VERSION = 1
NOT_CARRIED = "The history, named versions, candidates and chats stay behind. A backup holds those."
Rows = dict[int, Annotated[list[list[Annotated[int, Field(ge=-(2**31), lt=2**31)]]], Field(max_length=MAX_ROWS)]]


class Document(BaseModel):
    counters: Counters
    head: Head
    tracks: list[Track]
    clips: list[Clip]
    devices: list[Device]
    automation: list[Automation]
    notes: Rows  # by clip
    events: Rows


def write_bundle(file: IO[bytes], song: Song) -> list[str]:
    parts: dict[str, Any] = {kind.table: song.all(kind) for kind in (Track, Clip, Device, Automation)}
    records = Document.model_construct(counters=song.counters, head=song.head, **parts)
    text = json.dumps(
        {"format": "atri", "version": VERSION} | records.model_dump(mode="json"), indent=1, ensure_ascii=False
    )
    for kind in DTYPES:  # a row to a line
        rows = {clip.id: song.rows(kind, clip.id).tolist() for clip in song.all(Clip)}
        listed = re.sub(r"(\],|\[(?=\[))", r"\1\n  ", json.dumps(rows, separators=(",", ":")))
        text = f'{text[:-2]},\n "{kind}": {listed}\n}}'
    with zipfile.ZipFile(file, "w") as archive:
        pack(archive, "song.json", text + "\n")
        for needed in song.needs:
            if needed.hash in song.files:
                pack(archive, f"files/{needed.hash}", song.files[needed.hash])
    return [*(f"{each.name} is missing." for each in song.needs if each.hash not in song.files), NOT_CARRIED]


def read_bundle(file: IO[bytes], title: str) -> tuple[Song, list[str]]:
    archive = Archive(file)
    data = json.loads(archive.read("song.json"))
    if not isinstance(data, dict) or data.get("format") != "atri" or not isinstance(data.get("version"), int):
        raise MusicError("Its song.json is not an ATRI song.")
    if data["version"] > VERSION:
        raise MusicError(f"It has format version {data['version']}, from a newer ATRI. Upgrade to open it.")
    document, song = Document.model_validate(data), Song()
    song.counters = document.counters
    for record in (document.head, *document.tracks, *document.clips, *document.devices, *document.automation):
        song.put(record)
    for kind, dtype in DTYPES.items():
        for clip_id, rows in getattr(document, kind).items():
            song.write(kind, song.get(Clip, clip_id).id, add=np.array(list(map(tuple, rows)), dtype))
    for needed in song.needs:
        if (opener := archive.opener(f"files/{needed.hash}")) and song.add_file(needed.name, opener) != needed:
            raise MusicError(f"Its copy of {needed.name} is damaged.")
    return song, []
