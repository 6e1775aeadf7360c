"""Seeded runs of every kind of edit, through the API."""

import random
from typing import get_args
from uuid import uuid4

import msgpack
import pytest

from apps.music.edits import AnyEdit
from apps.music.patch import Patch
from apps.music.records import Automation, Clip, Device
from apps.music.replay import replay
from apps.music.rows import DTYPES
from apps.music.song import Song
from apps.music.time import QUARTER
from apps.playback.sheets import sheet_of
from apps.projects import store
from audio_host.mixer import routing
from tests.songs import state

HOSTED = {"kind": "plugin", "plugin": {"format": "vst3", "name": "Keys"}}
FILE = {"hash": "0" * 64, "name": "a.wav"}


def edits_for(song, chance):
    def pick(items):
        return chance.choice(items) if items else 999

    def some(items):
        return chance.sample(items, chance.randint(1, min(len(items), 4))) if items else [999]

    def tick():
        return chance.randrange(80) * QUARTER + chance.choice([0, 0, 1234])

    track = pick([track.id for track in song.tracks if track.id > 0])
    clips, bus = [clip.id for clip in song.all(Clip)], pick([track.id for track in song.tracks if track.id < 0])
    ids = {
        kind: [id for clip in song.all(Clip, track) for id in song.rows(kind, clip.id)["id"].tolist()]
        for kind in DTYPES
    }
    on, notes = {"track_id": track}, {"track_id": track, "ids": some(ids["notes"])}
    shift, bar, device = tick() - 30 * QUARTER, chance.randint(1, 20), pick([device.id for device in song.all(Device)])
    flag, bars = chance.random() < 0.5, {"bar": bar, "count": chance.randint(1, 3)}
    audio = {"file": FILE, "seconds": bar / 2}
    return {
        "update_song": {"title": str(bar)},
        "set_tempo": {"tick": tick(), "bpm": 60 + bar, "ramp": flag},
        "set_meter": {"tick": tick(), "numerator": chance.randint(3, 7), "denominator": 4},
        "set_marker": {"lane": pick(["chords", "sections", "keys"]), "tick": tick(), "text": pick(["Am", "Eb"])},
        "remove_point": {"lane": "tempos", "tick": song.head.tempos[-1].tick},
        "add_track": {
            "kind": pick(["instrument", "instrument", "bus"]),
            "instrument": pick([{"kind": "synth", "preset": "Sub Bass"}, HOSTED]) if flag else None,
        },
        "update_track": {
            **on,
            "gain": -bar,
            "output": bus if flag else 0,
            "instrument": {"kind": "sampler", "program": 40} if bar < 9 else None,
        },
        "remove_track": {"track_id": bus if flag else track},
        "write_score": {
            **on,
            "score": f"{bar}-{bar + 3}: C4/8 E4 {{G7}}/1\n{bar} cc1: 0 99\n{bar + 9} = {bar} +2\n{bar + 5} vel: 50",
        },
        "add_notes": {**on, "notes": [{"start": tick(), "length": tick() // 4 + 1, "pitch": bar}]},
        "remove_notes": notes,
        "move_notes": {**notes, "ticks": shift, "semitones": 1, "duplicate": flag},
        "update_notes": {**on, "notes": [{"id": notes["ids"][0], "start": tick(), "velocity": bar}]},
        "articulate": {**notes, "articulation": "pizzicato" if flag else "normal"},
        "resize_notes": {**notes, "edge": "start" if flag else "end", "ticks": shift},
        "quantize": {**notes, "swing": 60},
        "humanize": notes,
        "legato": notes,
        "add_events": {**on, "events": [{"start": tick(), "lane": 130, "value": bar}]},
        "remove_events": {**on, "ids": some(ids["events"])},
        "draw_events": {**on, "lane": 128, "start": 0, "end": tick(), "points": [[0, 0], [tick(), 900]]},
        "add_clip": {**on, "start": tick(), "local_notes": [{"start": 0, "length": 9, "pitch": 60}]},
        "update_clip": {"clip_id": pick(clips), "looped": flag, "mute": bar == 1},
        "trim_clip": {"clip_id": pick(clips), "start" if flag else "end": tick()},
        "move_clips": {"ids": some(clips), "ticks": shift, "duplicate": flag, "track_id": track if bar < 9 else None},
        "split_clips": {"ids": clips or [999], "tick": tick()},
        "join_clips": {"ids": some(clips)},
        "remove_clips": {"ids": [pick(clips)]},
        "insert_bars": bars,
        "delete_bars": bars,
        "duplicate_bars": bars,
        "set_send": {**on, "bus_id": bus, "send": {"gain": -bar} if bar > 5 else None},
        "set_synth": {**on, "params": {"cutoff": 100 * bar}},
        "add_device": {
            **on,
            "effect": "compressor",
            "sidechain": pick([track.id for track in song.tracks]) if flag else None,
        },
        "update_device": {"device_id": device, "bypass": flag, "order": bar},
        "remove_device": {"device_id": device},
        "automate": {
            **on,
            "param": pick(["gain", f"send:{bus}", "level"]),
            "end": tick(),
            "points": [{"tick": tick(), "value": -bar, "curve": 0.5}],
        },
        "shelve_take": {**on, "start": 0, "end": tick()},
        "place_take": {**on, "start": tick(), "loop": [0, 8 * QUARTER] if flag else None, "audio": audio},
        "freeze": {**on, "audio": audio if bar < 4 else None},
        "set_plugin_state": {**on, "device_id": None, "state": FILE},
        "remove_automation": {"lane_id": pick([lane.id for lane in song.all(Automation)])},
    }


def test_the_runs_know_every_operation():
    known = {kind.model_fields["op"].default for kind in get_args(get_args(AnyEdit)[0])}
    assert set(edits_for(Song.new(), random.Random(0))) == known


class Copy:
    """What a browser does."""

    def __init__(self, page, project):
        self.page, self.url, self.number = page, f"/api/projects/{project.id}/changes", 0

    def catch_up(self):
        body = msgpack.unpackb(self.page.get(self.url, {"since": self.number}).content)
        self.song, self.number = Song() if body["whole"] else self.song, body["number"]
        replay(self.song, map(Patch.unpack, body["patches"]))
        return state(self.song)


@pytest.mark.parametrize("seed", range(12))
def test_any_run_undoes_to_the_start_and_old_state_plus_changes_is_a_fresh_fetch(page, project, seed):
    project.owner.assets.create(**FILE)

    def post(what, **body):
        return page.post(f"/api/projects/{project.id}/{what}", {"key": uuid4().hex, **body}, "application/json")

    chance, copy = random.Random(seed), Copy(page, project)
    states = [copy.catch_up()]
    while len(states) < 40:
        op, fields = chance.choice(sorted(edits_for(copy.song, chance).items()))
        response = post("edits", edits=[{"op": op, **fields}])
        assert response.status_code in (200, 400), response.content
        if response.json().get("step_id"):
            states.append(copy.catch_up())
            assert routing.in_order(sheet_of(copy.song).strips)
        assert states[-1] == state(store.load(project)[0])
    for what, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for each in expected:
            assert post(what).status_code == 200
            assert copy.catch_up() == each == state(store.load(project)[0])

    # Undoing steps in any order is refused or leaves a sound song.
    for step in chance.sample(list(project.steps.filter(undoable=True)), 20):
        assert post("undo", step_id=step.id).status_code in (200, 400, 409)
        records, rows = copy.catch_up()
        assert (records, rows) == state(store.load(project)[0])
        assert {clip for _, clip in rows} <= {clip.id for clip in records["clips"]}
        assert routing.in_order(sheet_of(copy.song).strips)
