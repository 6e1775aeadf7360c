import json

import pytest
import soundfile
from django.conf import settings

from apps.core.registry import TOOLS
from apps.projects import store
from apps.projects.models import Project
from tests.server.test_writing import do, score
from tests.songs import notes_of


def latest():
    return store.load(Project.objects.first())[0]


def test_a_song_from_nothing(use):
    assert 'action "create"' in use("midi_query", fails=True)
    assert "No tracks yet" in use("project", action="create", title="Waltz", tempo=84, meter="3/4", key="Dm")
    assert use("track", action="add", instrument="finger bass") == 'Added: Track 1 "Finger bass" (Finger Bass).'
    use("track", action="add", name="Kit", instrument="drums")
    assert "Wrote 6 notes in bars 1-2" in use("midi_write", track_id=1, score="1-2: D2 A2 v70 F2")
    use("midi_write", track_id=2, score="2,5 kick: x..")
    assert use("midi_query").splitlines() == [
        'Song "Waltz": 5 bars, 0:11; 84 bpm; 3/4; D minor',
        'Track 1 "Finger bass" (Finger Bass): 6 notes in bars 1-2; D2 to A2; velocity 70-96, mean 87',
        'Track 2 "Kit" (Standard Drums): 2 notes in bars 2, 5; kick; velocity 96-96, mean 96',
        "8 notes in all.",
    ]
    assert "2 notes in all" in use("midi_query", track_id=1, selection={"bars": [2, 2], "pitch_range": [40, 50]})
    use("track", action="remove", track_id=2)
    assert "Redid" in (use("project", action="undo") and use("project", action="redo"))
    assert "Track 3" in use("track", action="add")


def test_notes_are_in_song_time_and_ranges_are_half_open(use, project):
    use("midi_write", track_id=1, notes=[{"pitch": 70, "start": 0, "duration": 4}])
    use("midi_write", track_id=1, notes=[{"pitch": 72, "start": 8, "duration": 1 / 3}], mode="append")
    assert [(start, pitch) for start, pitch, *_ in notes_of(latest())] == [
        (0, 70),
        (4, 60),
        (5, 62),
        (6, 64),
        (7, 65),
        (8, 72),
    ]


def test_a_write_over_a_persons_new_notes_is_refused_once(use, project, user):
    use("midi_query")
    do(project, user, score("1: G4"))
    assert "G4 at 1:1" in use("midi_write", fails=True, track_id=1, score="1: A4")
    use("midi_write", track_id=1, score="1: A4")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("midi_write", {"track_id": 7, "score": "1: C4"}, 'The song has: 1 "Track 1"'),
        ("midi_write", {"track_id": 1}, "either score or notes"),
        ("midi_write", {"track_id": 1, "score": "1: C4", "bars": 3}, "bars: Extra inputs"),
        ("track", {"action": "update"}, "needs a track_id"),
        ("project", {"action": "open", "title": "Nope"}, 'There are: "Untitled"'),
        ("project", {"action": "export", "path": "song.pdf"}, ".mid"),
        ("project", {"action": "export", "path": "../1000/song.mid"}, "outside the workspace"),
        ("project", {"action": "import", "path": "/etc/hostname"}, "outside the workspace"),
        ("sing", {}, "Use one of"),
    ],
)
def test_a_bad_call_says_how_to_mend_it(use, project, tool, arguments, message):
    assert message in use(tool, fails=True, **arguments)


def test_export_and_import_stay_in_the_workspace_and_overwrite_only_their_own(use, project, user, tmp_path):
    folder = settings.WORKSPACE_ROOT / str(user.id)
    for _ in range(2):
        use("project", action="export", path="out/song.mid")
    assert "8 notes" in use("project", action="import", path="out/song.mid", title="Again")
    assert '"Again"' in use("project", action="list")
    (folder / "out/song.mid").write_bytes(b"mine")
    assert "did not write it" in use("project", fails=True, action="export", path="out/song.mid")
    assert (folder / "out/song.mid").read_bytes() == b"mine"
    (folder / "link").symlink_to(tmp_path)
    assert "outside" in use("project", fails=True, action="export", path="link/song.mid")
    use("project", action="export", path="song.wav")
    audio, rate = soundfile.read(folder / "song.wav")
    assert len(audio) > 4 * rate
    assert 0.01 < audio.max() < 0.9


def test_schemas_are_plain():
    text = json.dumps([tool.schema for tool in TOOLS.values()])
    assert not any(word in text for word in ("$ref", "anyOf", "maxLength"))
    assert "title" in TOOLS["project"].schema["properties"]
