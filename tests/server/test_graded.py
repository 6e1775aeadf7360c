"""Each grader, on a right song, a wrong one and an untouched one."""

import re

import pytest

from apps.projects import creation
from apps.projects.writing import Author
from benchmarks.graded import REQUESTS, start
from tests.server.test_tools import latest


def write(track_id, score):
    return "midi_write", {"track_id": track_id, "score": score}


def batch(track_id, op, selection=None, **keys):
    where = {"track_id": track_id} if track_id else {"all_tracks": True}
    return "midi_batch_edit", {**where, "selection": selection, "operations": [{"op": op, **keys}]}


def structure(*changes):
    return "structure", {"changes": changes}


def mix(*strips):
    return "mix", {"strips": strips}


def fade(last):
    return "automate", {"track_id": 0, "param": "gain", "points": [{"at": "7", "value": 0}, {"at": "9", "value": last}]}


def slowing(ramp):
    return structure({"at": "7", "tempo": 100, "ramp": ramp}, {"at": "9", "tempo": 70})


DOUBLED = "1-8: E4 G4 E4 C4 | C4 E4 A4/2 | A4/4 F4 F#4 C4 | D4 B3 G3/2"
RIGHT_AND_WRONG = {
    "tempo": [structure({"at": at, "tempo": 128}) for at in "12"],
    "ritardando": [slowing(True), slowing(False)],
    "octave": [batch(1, "transpose", semitones=semitones) for semitones in (12, -12)],
    "transpose": [
        batch(None, "transpose", semitones=2),
        batch(None, "transpose", {"track_ids": [1, 2, 3]}, semitones=2),
    ],
    "wrong_notes": [batch(1, "transpose", {"pitch_range": [78, high]}, semitones=1) for high in (78, 79)],
    "quantize": [batch(2, "quantize", grid=1, strength=strength) for strength in (1, 0.5)],
    "crescendo": [batch(1, "velocity_shape", shape=shape, min=50, max=110) for shape in ("crescendo", "decrescendo")],
    "backbeat": [write(3, f"1-8 snare: {steps}") for steps in (".x.x", "x.x.")],
    "swing": [batch(3, "swing", amount=62, grid=grid) for grid in (0.5, 1)],
    "fill": [write(3, f"8 tom1: {steps}") for steps in ("....xxxx", "xxxx....")],
    "pad": [write(4, f"1-8: {{C}}/1 | {{{second}}} | {{F}} | {{G}}") for second in ("Am", "A")],
    "walking": [
        write(2, f"1-8: {first} | A1 B1 C2 E2 | F2 E2 D2 A1 | G1 A1 B1 D2") for first in ("C2 D2 E2 G2", "D2 C2 E2 G2")
    ],
    "doubling": [write(4, DOUBLED), write(4, DOUBLED.replace("1-8", "1-4"))],
    "repeat": [structure({"at": "1", "duplicate_bars": 8}), write(1, "9-16 = 1-8")],
    "intro": [batch(3, "delete", {"bars": [1, 2]}), structure({"at": "1", "delete_bars": 2})],
    "sections": [structure({"at": "1", "section": "Verse"}, {"at": at, "section": "Chorus"}) for at in "54"],
    "flute": [("track", {"action": "update", "track_id": id, "instrument": "flute"}) for id in (1, 4)],
    "balance": [mix({"track_id": 2, "gain": -3}, {"track_id": 1, "pan": pan}) for pan in (-0.3, 0.3)],
    "sidechain": [mix({"track_id": 2, "effects": [{"effect": "compressor", "sidechain": id}]}) for id in (3, 1)],
    "fade": [fade(-60), fade(-6)],
}


@pytest.mark.parametrize("name", sorted(REQUESTS.keys() - {"loudness"}))
def test_a_grader_passes_only_the_right_song(use, user, name):
    grades = [REQUESTS[name].grade(start(), start())]
    for tool, arguments in RIGHT_AND_WRONG[name]:
        use("project", action="open", title=f"#{creation.create(Author(user), start()).id}")
        use(tool, **arguments)
        grades.append(REQUESTS[name].grade(start(), latest()))
    assert grades == [False, True, False]


def test_listening_leads_to_the_asked_loudness(use, user):
    creation.create(Author(user), start())
    gain = 0
    assert not REQUESTS["loudness"].grade(start(), latest())
    for _ in range(4):
        gain += -14 - float(re.match(r"Loudness (\S+) LUFS", use("listen"))[1])
        use("mix", strips=[{"track_id": 0, "effects": [{"effect": "limiter", "params": {"gain": gain}}]}])
    assert REQUESTS["loudness"].grade(start(), latest())
