"""What must hold for a song that came whole from a file. Edits keep it true by themselves."""

from itertools import pairwise

import numpy as np

from apps.music import rows as packed
from apps.music.articulations import ARTICULATIONS
from apps.music.errors import ConflictError, MusicError
from apps.music.keys import parse_key
from apps.music.patch import Patch
from apps.music.records import MASTER, MAX_TRACKS, PARTS, Automation, Clip, Device, Track
from apps.music.replay import replay
from apps.music.rows import KEY_PRESSURE, MAX_ROWS, PROGRAM
from apps.music.song import Song
from apps.music.time import MAX_TICK


def _demand(holds: object, fault: str) -> None:
    if not holds:
        raise MusicError(f"The song in it is damaged: {fault}.")


def check(song: Song) -> None:
    head, tracks, clips, counters = song.head, song.tracks, song.all(Clip), song.counters
    rows = {kind: packed.join(kind, (song.rows(kind, clip.id) for clip in clips)) for kind in packed.DTYPES}
    notes, events = rows["notes"], rows["events"]
    if len(tracks) > MAX_TRACKS + 1 or len(notes) > MAX_ROWS or len(events) > 2 * MAX_ROWS:
        raise MusicError(f"A song has at most {MAX_TRACKS} tracks, {MAX_ROWS:,} notes and {2 * MAX_ROWS:,} events.")
    lanes = [head.tempos, head.meters, head.keys, head.sections, head.chords, head.lyrics]
    for points in (*lanes, *(lane.points for lane in song.all(Automation))):
        _demand(all(a.tick < b.tick for a, b in pairwise(points)), "points are out of order")  # type: ignore[attr-defined]
    _demand(
        head.tempos and head.meters and head.tempos[0].tick == head.meters[0].tick == 0,
        "it has no first tempo or meter",
    )
    for key in head.keys:
        parse_key(key.text)
    _demand(song.find(Track, MASTER), "it has no master")
    for track in tracks:
        kinds = ("master",) if track.id == MASTER else ("bus",) if track.id < 0 else ("instrument", "audio")
        _demand(
            track.kind in kinds and bool(track.instrument) == (track.kind == "instrument"), f"{track} is of no kind"
        )
        _demand(-(2**20) < counters.bus <= track.id <= counters.track < 2**20, "its counters are wrong")
    try:
        replay(Song(), [Patch(records=song.patch().records)])
    except ConflictError:
        _demand(False, "something stands on a track or an effect that does not exist")
    for clip in clips:
        _demand(
            song.get(Track, clip.track_id).kind == ("audio" if clip.audio else "instrument"),
            "a clip is on the wrong track",
        )
    _demand(all((each.effect == "plugin") == bool(each.plugin) for each in song.all(Device)), "a plugin is not named")
    ids = np.concatenate([notes["id"], events["id"], [part.id for kind in PARTS for part in song.all(kind)]])
    _demand(
        len(np.unique(ids)) == len(ids) and ids.min(initial=1) > 0 and ids.max(initial=0) <= counters.item < 2**30,
        "its ids are wrong",
    )
    _demand(
        all((np.abs(each["start"].astype(int)) <= MAX_TICK).all() for each in rows.values()), "a time is out of range"
    )
    sound = (notes["pitch"] < 128) & (notes["velocity"] > 0) & (notes["velocity"] < 128)
    sound &= (notes["length"] > 0) & (notes["length"] <= MAX_TICK) & (notes["articulation"] < len(ARTICULATIONS))
    _demand(sound.all(), "a note is out of range")
    for lane in np.unique(events["lane"]).tolist():
        (low, high), values = packed.lane_range(lane), events["value"][events["lane"] == lane]
        is_lane = 0 <= lane <= PROGRAM or KEY_PRESSURE <= lane < KEY_PRESSURE + 128
        _demand(is_lane and low <= values.min() and values.max() <= high, "a controller event is out of range")
