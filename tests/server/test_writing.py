import threading
from dataclasses import replace

import pytest
from django.db import connection
from pydantic import TypeAdapter

from apps.accounts.models import User
from apps.core.errors import EXPECTED, ForbiddenError, RefusedError, StaleError
from apps.music import timeline
from apps.music.edits import AnyEdit
from apps.music.errors import MusicError
from apps.music.records import Automation, Clip, Device, Track
from apps.music.time import QUARTER
from apps.projects import creation, history, store, versions
from apps.projects.guards import Scope
from apps.projects.writing import Author, commit
from tests.server.statements import statements
from tests.songs import notes_of, song_with

BAR = 4 * QUARTER
EDITS = TypeAdapter(list[AnyEdit])


def do(project, author, *edits, **options):
    return commit(
        project, author if isinstance(author, Author) else Author(author), EDITS.validate_python(edits), **options
    )


def score(text, track_id=1):
    return {"op": "write_score", "track_id": track_id, "score": text}


def song_of(project):
    return store.load(project)[0]


def pitches(project):
    return [pitch for _, pitch, *_ in notes_of(song_of(project))]


def ids(project):
    return timeline.read(song_of(project), 1, "notes")["id"].tolist()


def test_edits_apply_whole_or_not_at_all(project, user):
    with pytest.raises(MusicError, match="Line 1, bar 2"):
        do(project, user, {"op": "add_track"}, score("1: G4"), score("2: C4x5"))
    assert (store.load(project)[1], len(pitches(project))) == (1, 8)
    assert do(project, user, {"op": "add_track"}).answer == 'Added track 2 "Track 2".'


def test_a_change_is_recorded_once_with_its_author_and_provenance(project, user):
    author = Author(user, "a model", key="k", base=1, provenance={"prompt": "more"})
    first, again = (do(project, author, {"op": "add_track"}) for _ in range(2))
    assert (first.revision, first.answer) == (again.revision, again.answer)
    change = project.changes.get(number=2)
    assert (change.author, change.agent, change.base, change.provenance) == (user, "a model", 1, {"prompt": "more"})
    assert project.changes.count() == 2


def test_a_dry_run_answers_and_changes_nothing(project, user):
    assert "removed 4" in do(project, user, score("1: r"), dry_run=True).answer
    assert len(pitches(project)) == 8


def test_a_group_is_one_step_and_its_undo_keeps_later_edits_by_others(project, user):
    for text in ("1: G4", "5: A4"):
        step = do(
            project,
            Author(user, "agent", group="turn"),
            score(text),
            {"op": "update_track", "track_id": 1, "gain": -len(text)},
        ).step_id
    other = User.objects.create_user("other")
    project.shares.create(user=User.objects.last(), role="editor")
    do(project, other, score("2: B4"), {"op": "update_track", "track_id": 1, "name": "Lead"})
    assert history.undo(project, Author(user)).step_id == step
    assert pitches(project) == [60, 62, 64, 65, 71]
    assert (track := song_of(project).get(Track, 1)).name == "Lead"
    assert track.gain == 0
    history.redo(project, Author(user))
    assert pitches(project) == [67, 71, 69]


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ({"op": "add_track"}, score("1: C4", 2)),
        (score("9: C4"), score("9: D4")),
        (
            score("9: C4"),
            {"op": "add_notes", "track_id": 1, "notes": [{"start": 8 * BAR + 9, "length": 9, "pitch": 9}]},
        ),
        (
            score("3: C4"),
            {"op": "add_notes", "track_id": 1, "notes": [{"start": 2 * BAR + 9, "length": 9, "pitch": 9}]},
        ),
        ({"op": "set_tempo", "bpm": 90}, {"op": "set_tempo", "bpm": 80}),
        ({"op": "add_track", "kind": "bus"}, {"op": "update_track", "track_id": 1, "output": -2}),
        (score("1: r"), {"op": "remove_track", "track_id": 1}),
    ],
)
def test_an_undo_that_later_work_depends_on_is_refused_and_names_it(project, user, first, later):
    step = do(project, user, first).step_id
    blocker = do(project, Author(user, "the agent"), later, label="a second idea").step_id
    with pytest.raises(StaleError, match='"a second idea" by the agent'):
        history.undo(project, Author(user), step)
    history.undo(project, Author(user), blocker)
    history.undo(project, Author(user), step)
    assert len(pitches(project)) == 8


def test_undo_stops_at_the_start_and_a_new_edit_ends_redo(project, user):
    do(project, user, score("1: G4"))
    history.undo(project, Author(user))
    with pytest.raises(RefusedError, match="nothing to undo"):
        history.undo(project, Author(user))
    do(project, user, score("2: G4"))
    with pytest.raises(RefusedError, match="nothing to redo"):
        history.redo(project, Author(user))


def test_an_agent_cannot_undo_a_person_and_ids_are_never_reused(project, user):
    do(project, Author(user, "agent"), {"op": "add_track"})
    do(project, user, score("1: G4"))
    history.undo(project, Author(user, "agent"))
    assert pitches(project)[0] == 67
    assert "track 3" in do(project, user, {"op": "add_track"}).answer


def test_locks_bind_agents_and_not_people(project, user):
    do(project, user, {"op": "update_track", "track_id": 1, "locked": True})
    for edit in (
        score("1: G4"),
        {"op": "update_track", "track_id": 1, "locked": False},
        {"op": "delete_bars", "bar": 1},
    ):
        with pytest.raises(ForbiddenError, match="locked track 1"):
            do(project, Author(user, "agent"), edit)
    assert do(project, user, score("1: G4")).step_id


def test_a_scope_confines_edits_to_its_tracks_and_bars(project, user):
    author = Author(user, "agent", scope=Scope(track_ids=[1], start=BAR, end=3 * BAR))
    for edit in (
        score("1: G4"),
        score("4: G4"),
        {"op": "add_track"},
        {"op": "set_tempo", "bpm": 9},
        {"op": "update_track", "track_id": 1, "mute": True},
    ):
        with pytest.raises(ForbiddenError, match=r"tracks \[1\], bars 2-3"):
            do(project, author, edit)
    do(project, author, score("2-3: G4"))
    assert pitches(project) == [60, 62, 64, 65, 67, 67]


def test_a_write_over_notes_that_changed_since_its_base_is_refused(project, user):
    do(project, user, {"op": "move_notes", "track_id": 1, "ids": ids(project)[1:2], "semitones": 1})
    stale = Author(user, "agent", base=1)
    with pytest.raises(StaleError, match="Eb4 at 1:2"):
        do(project, stale, score("1: G4"))
    assert do(project, replace(stale, key="other bar"), score("2: G4")).step_id


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([{"op": "add_device", "track_id": 1, "effect": "flanger"}], "Use one of: eq"),
        ([{"op": "add_device", "track_id": 1, "effect": "eq", "params": {"low_gain": 99}}], "-18 to 18 dB"),
        ([{"op": "automate", "track_id": 1, "param": "cutoff"}], "gain, pan, send:-1"),
        ([{"op": "update_track", "track_id": -1, "output": 1}], "Only a bus"),
        (
            [
                {"op": "add_track", "kind": "bus"},
                {"op": "update_track", "track_id": -1, "output": -2},
                {"op": "set_send", "track_id": -2, "bus_id": -1, "send": {}},
            ],
            "feed back",
        ),
        ([{"op": "add_device", "track_id": 1, "effect": "compressor", "sidechain": -1}], "feed back"),
        (
            [
                {
                    "op": "update_track",
                    "track_id": 1,
                    "instrument": {"kind": "sampler", "soundfont": {"hash": "0" * 64, "name": "x.sf2"}},
                }
            ],
            "x.sf2 has not been added",
        ),
        ([{"op": "move_notes", "track_id": 1, "ids": [4242]}], "not on track 1"),
        ([{"op": "add_clip", "track_id": 1, "start": 537_600_000, "length": 9}], "a song ends within"),
    ],
)
def test_a_song_that_could_not_be_played_is_refused(project, user, edits, message):
    with pytest.raises(EXPECTED, match=message):
        do(project, user, *edits)


def test_a_version_is_restored_as_one_step(project, user):
    version = project.versions.create(name="Take 1", revision=1)
    do(project, user, score("1: G4"), {"op": "add_device", "track_id": 1, "effect": "eq"})
    do(project, user, {"op": "remove_track", "track_id": 1})
    versions.restore(version, Author(user))
    assert (len(pitches(project)), song_of(project).all(Device, 1)) == (8, [])
    history.undo(project, Author(user))
    assert not song_of(project).all(Clip)


def test_a_one_note_edit_reads_and_writes_no_more_in_a_large_song(user):
    def traffic(bars):
        project = creation.create(Author(user), song_with(f"1-{bars}: C4/16x16"))
        edit = {"op": "move_notes", "track_id": 1, "ids": ids(project)[40:41], "semitones": 1}
        read = []
        with pytest.MonkeyPatch.context() as patch, statements() as queries:
            chunks = store._chunks
            patch.setattr(store, "_chunks", lambda *a, **k: [read.append(len(c[3])) or c for c in chunks(*a, **k)])
            do(project, user, edit)
        return len(queries), sum(read), len(project.changes.latest("number").patch)

    assert traffic(2000) == traffic(16)


def test_a_long_import_is_written_in_batches_and_shown_whole(user, monkeypatch):
    monkeypatch.setattr(creation, "BATCH_ROWS", 100)
    song = song_with("1-100: C4/16x16", "1-100 cc1: 0 127")
    project = creation.create(Author(user), song)
    assert project.revision > 15
    assert notes_of(song_of(project)) == notes_of(song)


@pytest.mark.django_db(transaction=True)
def test_writers_at_the_same_time_lose_nothing(project, user):
    def write(pitch):
        for beat in range(10):
            do(
                project,
                user,
                {"op": "add_notes", "track_id": 1, "notes": [{"start": beat * QUARTER, "length": 9, "pitch": pitch}]},
            )
        connection.close()

    threads = [threading.Thread(target=write, args=[pitch]) for pitch in range(6)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert (len(set(ids(project))), store.load(project)[1]) == (68, 61)


@pytest.mark.parametrize("op", ["split_clips", "insert_bars", "join_clips"])
def test_a_note_is_not_restored_into_a_clip_that_was_cut_since(user, op):
    project = creation.create(Author(user), song_with("1: C4/1 | D4 | E4 | F4", "9: G4/1"))
    clips = [clip.id for clip in song_of(project).all(Clip)]
    do(project, user, {"op": "trim_clip", "clip_id": clips[0], "start": BAR})
    note = int(timeline.read(song_of(project), 1, "notes")["id"][1])
    removal = do(project, user, {"op": "remove_notes", "track_id": 1, "ids": [note]})
    fields = {"split_clips": {"ids": clips, "tick": 2 * BAR}, "insert_bars": {"bar": 3}, "join_clips": {"ids": clips}}
    do(project, user, {"op": op, **fields[op]})
    with pytest.raises(StaleError, match="later work"):
        history.undo(project, Author(user), removal.step_id)
    history.undo(project, Author(user))
    history.undo(project, Author(user), removal.step_id)
    assert pitches(project) == [62, 64, 65, 67]


def test_undo_never_doubles_an_automation_lane(user):
    project = creation.create(Author(user), song_with("1: C4"))
    automate = {"op": "automate", "track_id": 1, "param": "gain", "points": [{"tick": 0, "value": -6}]}
    do(project, user, automate)
    removal = do(project, user, {"op": "remove_automation", "lane_id": song_of(project).all(Automation)[0].id})
    do(project, user, automate)
    with pytest.raises(StaleError, match="later work"):
        history.undo(project, Author(user), removal.step_id)


def test_unseen_changes_cost_a_write_no_more_queries(project, user):
    def queries_after(changes):
        base = do(project, user, score("9: C4")).revision
        for number in range(changes):
            do(project, user, score(f"{10 + number}: D4"))
        with statements() as queries:
            do(project, Author(user, "agent", base=base), score("9: E4"))
        return len(queries)

    assert queries_after(1) >= queries_after(12)


def test_a_song_that_changes_while_it_is_loaded_is_of_one_revision(project, user, monkeypatch):
    chunks, edits = store._all_chunks, [[{"op": "add_track", "name": "Late"}, score("9: G4")]]

    def interrupted(id):
        if edits:
            do(project, user, *edits.pop())
        return chunks(id)

    monkeypatch.setattr(store, "_all_chunks", interrupted)
    song, revision = store.load(project)
    assert (song.patch().pack(), revision) == (song_of(project).patch().pack(), project.changes.latest("number").number)
    assert "Late" in [track.name for track in song.tracks]
