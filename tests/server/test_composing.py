"""The tools beyond plain writing: exact changes, shapes, clips, listening, candidates and skills."""

import json
import re
from uuid import uuid4

import pytest

from apps.agent import turns
from apps.agent.models import Chat, Preferences
from apps.agent.turn import offered, system_for
from apps.core import registry
from apps.core.registry import run_tool
from apps.core.tooling import Call
from apps.music.records import Automation, Clip, Device, Track
from apps.music.time import QUARTER
from apps.projects import assets, candidates
from apps.projects.tools import reading
from tests.audio.sound import write_bank
from tests.server.test_tools import latest
from tests.server.test_writing import do, pitches, score
from tests.songs import events_of, notes_of, state


def test_a_default_request_fits_its_budget(chat, user):
    described = (
        {"name": t.name, "description": t.description, "parameters": t.schema} for t in offered(chat, registry.TOOLS)
    )
    tools = [{"type": "function", "function": each} for each in described]
    assert len(system_for(chat, Preferences.of(user)) + json.dumps(tools)) < 24_000


def test_loaded_tools_follow_the_default_ones(use, chat):
    assert "clips" in use("load_tools", group="nonsense", fails=True)
    assert use("load_tools", group="automation") == "You now have: automate."
    before, chat.state = offered(chat, registry.TOOLS), {"groups": ["automation"]}
    assert offered(chat, registry.TOOLS) == [*before, registry.TOOLS["automate"]]


def test_a_diff_is_all_or_nothing(use, project):
    first = int(use("midi_inspect", track_id=1, include=["notes"]).splitlines()[1].split()[1])
    changes = [
        {"op": "update_note", "id": first, "pitch": 48},
        {"op": "delete_note", "start": 1, "pitch": 62},
        {"op": "add_note", "start": 8, "pitch": 72, "duration": 1},
        {"op": "add_event", "event_type": "control_change", "controller": 1, "start": 0, "value": 30},
    ]
    use("midi_diff", track_id=1, operations=[*changes, {"op": "delete_note", "id": 9999}], fails=True)
    assert pitches(project) == [60, 62, 64, 65] * 2
    use("midi_diff", track_id=1, operations=changes)
    assert (pitches(project), events_of(latest(), 1)) == ([48, 64, 65, 60, 62, 64, 65, 72], [(0, 30)])


def test_a_batch_needs_a_scope_and_a_dry_run_changes_nothing(use, project):
    operations = [
        {"op": "velocity_accent", "pattern": "downbeats", "amount": 20},
        {"op": "expression_curve", "from": 20, "to": 120},
    ]
    use("midi_batch_edit", operations=operations, fails=True)
    before = state(latest())
    assert "Dry run" in use("midi_batch_edit", track_id=1, operations=operations, dry_run=True)
    assert state(latest()) == before
    use("midi_batch_edit", track_id=1, operations=operations)
    assert [note[3] for note in notes_of(latest())] == [116, 96, 96, 96] * 2
    curve = [value for _, value in events_of(latest(), 11)]
    assert (curve[0], curve == sorted(curve), curve[-1] >= 118) == (20, True, True)


def test_clips_effects_and_automation(use, project):
    clip = latest().all(Clip)[0].id
    assert use("clips", action="loop", clip_ids=[clip], fails=True) == "loop needs end."
    use("clips", action="loop", clip_ids=[clip], end="5")
    use("clips", action="copy", clip_ids=[clip], start="9")
    assert len(notes_of(latest())) == 32
    assert "cutoff" in use("mix", explain=["filter"])
    use("mix", strips=[{"track_id": 1, "effects": [{"effect": "filter", "params": {"cutoff": 900}}]}])
    device = latest().all(Device, 1)[0]
    use("automate", track_id=1, param="cutoff", effect_id=device.id, points=[{"at": "2", "value": 300}])
    assert (device.params, latest().all(Automation)[0].points[0].value) == ({"cutoff": 900}, 300)
    assert "does not have this song open" in use("transport", action="play", fails=True)


def test_listening_names_what_is_wrong_and_what_changed(use, project):
    use("structure", changes=[{"at": "1", "section": "Verse", "chords": "C | C"}])
    for name, instrument, text in (
        ("Low", "flute", "1-2: C2/1"),
        ("Sour", "strings", "1-2: Db4/1"),
        ("Gone", "oboe", "1: C5\n1 cc7: 0"),
    ):
        id = int(re.search(r"Track (\d+)", use("track", action="add", name=name, instrument=instrument))[1])
        use("midi_write", track_id=id, score=text)
    report = use("listen")
    assert all(words in report for words in ("Low leaves its", "Sour leans on", "Gone has notes", "Verse, bar 1"))
    use("track", action="update", track_id=1, gain=-6)
    assert re.search(r'  1 "[^"]+": \S+ LUFS \(-6.0 since', use("listen"))
    use("listen", bars=[30, 31], fails=True)


@pytest.fixture
def offer(use, project):
    use("track", action="add", name="Bass")
    for name, note in (("Low", "G3"), ("High", "G5")):
        use("candidate", action="start", name=name)
        use("midi_write", track_id=1, score=f"1-2: {note}/1")
        use("midi_write", track_id=2, score="1: C2/1")
        assert note in use("midi_inspect", track_id=1)
    use("candidate", action="finish")
    return f"/api/projects/{project.id}/candidates"


def test_a_candidate_is_adopted_as_one_step_and_its_rival_then_conflicts(offer, project, page):
    assert pitches(project) == [60, 62, 64, 65] * 2
    low, high = page.get(offer).json()
    assert (len(high["sketches"][0]["added"]), len(high["sketches"][0]["removed"])) == (2, 8)
    assert page.post(f"{offer}/{high['id']}/adopt", {"key": "a"}, "application/json").status_code == 200
    assert (pitches(project), len(notes_of(latest(), 2))) == ([79, 79], 1)
    assert page.post(f"{offer}/{low['id']}/adopt", {"key": "b"}, "application/json").status_code == 409
    page.post(f"/api/projects/{project.id}/undo", {"key": "c"}, "application/json")
    assert (len(pitches(project)), notes_of(latest(), 2), page.get(offer).json()[0]["conflict"]) == (8, [], None)


def test_a_rival_is_heard_and_adopted_in_place_of_the_first(offer, project, page, user):
    def adopt(index, key):
        listed = page.get(offer).json()[index]
        body = {"key": key, "rival": listed["rival"] and listed["rival"]["id"]}
        return [page.post(f"{offer}/{listed['id']}/adopt", body, "application/json").status_code for _ in range(2)]

    assert adopt(1, "a") == [200, 200]
    do(project, user, score("9: A4/1"))
    low, high = page.get(offer).json()
    assert (low["conflict"], low["rival"]["label"], low["free_track_ids"], high["rival"]) == (None, "High", [], None)
    heard, _ = candidates.audition(latest(), project.candidates.get(name="Low"))
    assert ([note[1] for note in notes_of(heard, 1)], pitches(project)) == ([55, 55, 69], [79, 79, 69])
    for index, pitch in ((0, 55), (1, 79), (0, 55)):
        assert adopt(index, uuid4().hex) == [200, 200]
        assert (pitches(project), len(notes_of(latest(), 2))) == ([pitch, pitch, 69], 1)
        assert [each["adopted"] for each in page.get(offer).json()] == [index == 0, index == 1]

    high = page.get(offer).json()[1]
    do(project, user, score("1: E2/1", 2))
    late = page.post(f"{offer}/{high['id']}/adopt", {"key": "b", "rival": high["rival"]["id"]}, "application/json")
    high = page.get(offer).json()[1]
    assert (late.status_code, pitches(project), high["rival"], bool(high["conflict"])) == (
        409,
        [55, 55, 69],
        None,
        True,
    )


def test_a_candidate_in_conflict_can_still_give_its_other_tracks(offer, project, page, user):
    do(project, user, score("1: A4/1"))
    low = page.get(offer).json()[0]
    assert ("conflicts with newer work" in low["conflict"], low["free_track_ids"]) == (True, [2])
    page.post(f"{offer}/{low['id']}/adopt", {"key": "a", "track_ids": [2]}, "application/json")
    assert (pitches(project)[0], len(notes_of(latest(), 2))) == (69, 1)


def test_a_candidate_does_not_bury_notes_added_since(offer, project, page, user):
    do(project, user, score("1: E2/1", 2))
    low = page.get(offer).json()[0]
    assert (bool(low["conflict"]), low["free_track_ids"]) == (True, [1])


def test_every_skill_loads(use):
    names = re.findall(r"^([a-z-]+): ", use("skill", name="?", fails=True), re.MULTILINE)
    assert len(names) == 6
    assert all(name in registry.TOOLS["skill"].description and len(use("skill", name=name)) > 500 for name in names)


def test_listening_knows_modes_sour_arpeggios_flat_choruses_and_moved_sections(use, project):
    use("project", action="update", key="D dorian")
    use("midi_write", track_id=1, score="1-3: D4/8 F4 A4 B4 G4 E4 D4 C4\n4: v60 A4/8 C5 E5 A4 C5 A4 C5 D4")
    use("structure", changes=[{"at": "1", "section": "Verse"}, {"at": "4", "section": "Chorus", "chords": "E"}])
    report = use("listen")
    assert all(words in report for words in ("suggest D dorian", "leans on A4 C5", "Chorus, at bar 4, is no louder"))
    use("structure", changes=[{"at": "2", "duplicate_bars": 1}])
    use("track", action="update", track_id=1, gain=-3)
    assert re.search(r"Chorus, bar 5: \S+ LUFS \(-[23]", use("listen"))


def test_humanized_notes_stay_in_their_bars_and_are_found_by_their_beats(use, project):
    use("midi_write", track_id=1, score="1-2: [C4 E4 G4 B4 D5]/4x4")
    use("midi_batch_edit", track_id=1, operations=[{"op": "humanize", "offset": 0.04}])
    assert "2 bars" in use("midi_query")
    use("midi_diff", track_id=1, operations=[{"op": "delete_note", "start": beat, "pitch": 60} for beat in range(8)])
    assert set(pitches(project)) == {64, 67, 71, 74}


def test_an_open_candidate_shields_the_song(use, project):
    before = state(latest())
    for name in "AB":
        use("candidate", action="start", name=name)
    use("candidate", action="discard", name="A")
    assert "finish" in use("project", action="undo", fails=True)
    assert "finish" in use("export", path="a.wav", fails=True)
    use("midi_write", track_id=1, score="1: A4/1")
    assert state(latest()) == before


def test_finishing_names_the_candidates_that_change_nothing(use, project):
    use("candidate", action="start", name="Written")
    use("midi_write", track_id=1, score="1: A4/1")
    assert "can now compare" in use("candidate", action="finish")
    use("candidate", action="start", name="Failed")
    assert '"1 kick: x...' in use("midi_write", track_id=1, score="1: kick/8 r snare", fails=True)
    assert use("candidate", action="finish").endswith('discard them: "Failed".')


def test_a_steering_message_leaves_the_candidate_open(project, user):
    turns.say(chat := Chat.objects.create(owner=user), "Three choruses", "a", {})
    Chat.objects.update(state=Chat.objects.get().state | {"candidate": 7})
    turns.say(Chat.objects.get(), "Brighter", "b", {})
    assert Chat.objects.get().state["candidate"] == 7
    turns.stop(chat)
    turns.say(Chat.objects.get(), "Now the bass", "c", {})
    assert Chat.objects.get().state["candidate"] is None


@pytest.mark.parametrize("edit", [score("1: B4/1"), {"op": "insert_bars", "bar": 1}])
def test_reading_something_else_does_not_excuse_a_stale_write(use, project, user, edit):
    use("track", action="add")
    do(project, user, edit)
    use("midi_inspect", track_id=2)
    use("midi_query")
    assert "Nothing was changed" in use("midi_write", track_id=1, score="1-2: G4/1", fails=True)
    use("midi_write", track_id=1, score="1-2: G4/1")
    do(project, user, edit)
    use("midi_inspect", track_id=1)
    use("midi_write", track_id=1, score="1-2: F4/1")


def test_a_candidate_conflicts_while_its_bars_are_moved(offer, project, page, user):
    do(project, user, {"op": "insert_bars", "bar": 1})
    assert page.get(offer).json()[0]["free_track_ids"] == []
    page.post(f"/api/projects/{project.id}/undo", {"key": "c"}, "application/json")
    assert page.get(offer).json()[0]["conflict"] is None


def test_a_confined_turn_reaches_no_further_through_a_loop_or_by_deleting(use, project, user):
    clip, note = latest().all(Clip)[0].id, int(latest().rows("notes", latest().all(Clip)[0].id)["id"][0])
    use("clips", action="loop", clip_ids=[clip], end="5")
    call = Call(user, "a model", "k", "", {"scope": {"track_ids": [1], "end": 4 * QUARTER}})
    for tool, arguments in (
        ("clips", {"action": "loop", "clip_ids": [clip], "end": "33"}),
        ("midi_diff", {"track_id": 1, "operations": [{"op": "update_note", "id": note, "pitch": 70}]}),
        ("project", {"action": "delete", "title": f"#{project.id}"}),
    ):
        assert "confined" in registry.run_tool(call, tool, json.dumps(arguments)).text
    assert pitches(project) == [60, 62, 64, 65] * 4


def test_every_operation_of_a_batch_gets_the_same_notes(use, project):
    operations = [{"op": "transpose", "semitones": 12}, {"op": "velocity_set", "velocity": 30}]
    use("midi_batch_edit", track_id=1, selection={"pitch_range": [60, 62]}, operations=operations)
    assert [(pitch, velocity) for _, pitch, _, velocity in notes_of(latest())[:3]] == [(72, 30), (74, 30), (64, 96)]


def test_the_agent_reaches_the_users_banks_and_files(use, project, user, tmp_path):
    with write_bank(tmp_path / "mine.sf2").open("rb") as file:
        assets.add(user, "mine.sf2", file)
    name = use("mix", explain=["instruments"]).rpartition(", ")[2]
    use("track", action="update", track_id=1, instrument=name)
    assert latest().get(Track, 1).instrument.soundfont.name == "mine.sf2"
    use("project", action="export", path="a.mid")
    use("clips", action="add_midi", path="a.mid", start="3")
    assert notes_of(latest(), 2)[0][:2] == (8, 60)


def test_naming_an_instrument_makes_an_instrument_track(use, project):
    use("track", action="add", instrument="cello", kind="audio")
    assert latest().get(Track, 2).instrument.program == 42


def test_a_write_into_a_bar_that_the_user_has_cleared_is_refused_once(use, project, user):
    use("midi_query")
    do(project, user, score("2: r"))
    use("midi_write", track_id=1, score="3: A4")
    assert "has deleted since: C4 at 2:1" in use("midi_write", fails=True, track_id=1, score="2: A4")
    use("midi_write", track_id=1, score="2: A4")


def test_every_kind_of_edit_leaves_a_card_that_undoes_it_alone(project, user, page):
    clip, cards = latest().all(Clip)[0].id, []
    for number, (tool, arguments) in enumerate(
        [
            ("mix", {"strips": [{"track_id": 1, "gain": -3}]}),
            ("clips", {"action": "move", "clip_ids": [clip], "start": "5"}),
            ("structure", {"changes": [{"at": "1", "tempo": 90}]}),
        ]
    ):
        registry.run_tool(Call(user, "a model", str(number), "turn", cards=cards), tool, json.dumps(arguments))
    fader, moved, tempo = cards
    assert ([sketch["end"] for sketch in fader["sketches"]], tempo["sketches"]) == ([0], [])
    [sketch] = moved["sketches"]
    assert (sketch["bars"], sketch["removed"][0][0], sketch["added"][0][0]) == ([1, 6], 0, 16 * QUARTER)
    page.post(f"/api/projects/{project.id}/changes/{moved['change']}/undo", {"key": "a"}, "application/json")
    assert (notes_of(latest())[0][0], latest().get(Track, 1).gain, latest().head.tempos[0].bpm) == (0, -3, 90)
    page.post(f"/api/projects/{project.id}/undo", {"key": "b"}, "application/json")
    assert (latest().get(Track, 1).gain, latest().head.tempos[0].bpm) == (0, 120)


def test_listening_finds_a_buried_lead_and_a_kit_says_where_its_congas_are(use, project):
    assert "conga1" in use("track", action="add", instrument="hand percussion", gain=6)
    use("midi_write", track_id=2, score="1-2 conga1: xxxx")
    use("track", action="update", track_id=1, name="Melody", gain=-12)
    assert "Melody seems to carry the tune" in use("listen")
    use("track", action="update", track_id=2, name="Melody")
    assert '"Melody #1"' in (report := use("listen")) and "carry the tune" not in report


def test_a_sound_that_is_only_the_nearest_is_said_to_be(use, project):
    notes = [
        ("nearest" in use("track", action="add", instrument=each))
        for each in ("Rhodes", "tenor saxophone", "lap steel guitar")
    ]
    assert notes == [False, False, True]


def test_a_page_of_score_text_names_the_tracks_that_it_leaves_out(use, project, monkeypatch):
    monkeypatch.setattr(reading, "MOST_TRACKS", 1)
    use("track", action="add")
    assert use("midi_inspect").endswith('// More: selection {"track_ids": [2]}')


def test_an_undo_without_a_prompt_names_the_tool_and_what_it_did(user, project):
    def use(tool, **arguments):
        call = Call(user, "a client", tool, "", provenance={"tool": tool})
        return run_tool(call, tool, json.dumps(arguments)).text

    wrote = use("midi_write", track_id=1, score="3: C4")
    assert use("project", action="undo") == f"Undid midi_write by a client, on tracks [1]. It had answered: {wrote}"


def test_listening_to_a_range_renders_only_that_and_hears_what_the_whole_has_there(use, project):
    use("midi_write", track_id=1, score="1-40: v40 C4 E4 G4 B4\n41-44: v120 [C3 G3 E4]/2 [D3 A3 F4]\n45-46: C4/1")
    use("structure", changes=[{"at": "41", "section": "Loud"}, {"at": "45", "section": "End"}])
    use("track", action="update", track_id=1, gain=20)
    whole = use("listen")
    use("midi_write", track_id=1, score="3000: C4")  # a song far too long to be heard whole
    use("listen", fails=True)
    part = use("listen", bars=[41, 44])
    for pattern in (r"Loud, bar 41: (\S+) LUFS", r"bars? (4[\d-]+)\."):
        assert re.search(pattern, part)[1] == re.search(pattern, whole)[1]
