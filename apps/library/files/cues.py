"""CUE sheets, which cut the file of a whole album into its songs."""

import re
from typing import NamedTuple

from apps.library.files.tags import Tags

_GAINS = {f"REPLAYGAIN_{of}_{what}" for of in ("TRACK", "ALBUM") for what in ("GAIN", "PEAK")}
_OF_TRACK = {"TITLE": "title", "PERFORMER": "artist"} | {n: n.lower() for n in (*_GAINS, "GENRE", "DATE", "DISCNUMBER")}
_OF_ALBUM = _OF_TRACK | {"TITLE": "album", "PERFORMER": "albumartist"}
_LINE = re.compile(r'\s*(?:REM\s+)?(\w+)\s+(?:["“](.*)["”]|(.*\S))', re.IGNORECASE)
MOST_TRACKS = 999


class Cut(NamedTuple):
    start: float
    tags: Tags


def parse(text: str) -> dict[str, list[Cut]]:
    """The tracks of each file that it names. A gap before a track stays with the track before, as on the disc."""
    album: Tags = {}
    track: Tags | None = None
    files: dict[str, list[Cut]] = {}
    cuts: list[Cut] = []
    unstarted = 0  # the line of a track that still lacks its start
    for number, line in enumerate(text.splitlines(), 1):
        if not (found := _LINE.match(line)):
            continue
        word, value = found[1].upper(), (found[2] or found[3] or "").strip()
        if word == "FILE":
            name = value if found[2] is not None else value.rsplit(maxsplit=1)[0]
            cuts = files.setdefault(re.split(r"[\\/]", name)[-1], [])
        elif word == "TRACK":
            if unstarted:
                break
            track, unstarted = {"tracknumber": [value]}, number
        elif word == "INDEX" and track and re.match(r"0*1\s", value):
            if not (time := re.fullmatch(r"\d+\s+(\d{1,5}):(\d\d?):(\d\d?)", value)):
                raise ValueError(f"Line {number} should end in minutes:seconds:frames.")
            start = int(time[1]) * 60 + int(time[2]) + int(time[3]) / 75
            if cuts and start <= cuts[-1].start:
                raise ValueError(f"The track on line {number} does not start after the one before it.")
            if len(cuts) == MOST_TRACKS:
                raise ValueError(f"It has more than {MOST_TRACKS} tracks.")
            if "audio" in track["tracknumber"][0].lower():
                cuts.append(Cut(start, track))
            unstarted = 0
        elif word in _OF_TRACK and value:
            (track or album)[(_OF_TRACK if track else _OF_ALBUM)[word]] = [value]
    if unstarted:
        raise ValueError(f"The track on line {unstarted} has no INDEX 01.")
    if not any(files.values()):
        raise ValueError("It is not a CUE sheet with a FILE and its tracks.")
    shared = album | ({"artist": album["albumartist"]} if "albumartist" in album else {})
    return {name: [Cut(start, shared | own) for start, own in each] for name, each in files.items()}
