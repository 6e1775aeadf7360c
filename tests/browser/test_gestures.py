"""Each gesture does its job, and one undo takes all of it back."""

import io
from fractions import Fraction as F

import pytest
import soundfile

from apps.music import timeline
from apps.music.records import Automation, Clip, Device, Synth, Track
from apps.music.time import QUARTER
from tests.audio.sound import RATE, tone
from tests.servers import until
from tests.songs import events_of, notes_of, song_with, state, write_song

C, E, G = (0, 60, 1), (2, 64, 1), (F(41, 10), 67, 1)


def check(studio, gesture, read, expected):
    before = studio.song()
    gesture(studio)
    until(lambda: state(studio.song()) != state(before), 5)
    assert expected(read(studio.song())) if callable(expected) else read(studio.song()) == expected
    studio.press("Control+z")
    assert state(studio.song()) == state(before)


def played(song):
    return [note[:3] for note in notes_of(song)]


def keys(*presses, on=(0.5, 60)):
    return lambda s: (s.drag(s.note(*on)), s.press(*presses))


def with_tool(tool, *places, holding=None):
    return lambda s: (s.click(tool), s.drag(*(s.note(*place) for place in places), holding=holding))


NOTES = {
    "draw": (with_tool("Draw", (1.1, 62)), [C, (1, 62, 0.5), E, G]),
    "draw to a length": (with_tool("Draw", (1.1, 62), (2.9, 62)), [C, (1, 62, 2), E, G]),
    "paint": (with_tool("Paint", (1.6, 64), (2.4, 64)), [C, (1.5, 64, 0.25), (1.75, 64, 0.25), E, G]),
    "erase": (with_tool("Erase", (0.5, 60), (2.5, 64)), [G]),
    "move": (with_tool("Draw", (4.5, 67), (5.5, 65)), [C, E, (F(51, 10), 65, 1)]),
    "drag-copy": (with_tool("Select", (0.5, 60), (1.5, 61), holding="Alt"), [C, (1, 61, 1), E, G]),
    "resize the end": (with_tool("Draw", (0.97, 60), (1.5, 60)), [(0, 60, 1.5), E, G]),
    "resize the start": (with_tool("Draw", (2.03, 64), (1.25, 64)), [C, (1.25, 64, 1.75), G]),
    "marquee and delete": (lambda s: (with_tool("Select", (3.5, 66), (0.2, 58))(s), s.press("Delete")), [G]),
    "double click": (lambda s: s.page.mouse.dblclick(*s.note(2.5, 64)), [C, G]),
    "cut": (keys("Control+x"), [E, G]),
    "copy and paste": (
        lambda s: (keys("Control+c")(s), s.drag(s.ruler(8)), s.press("Control+v")),
        [C, E, G, (8, 60, 1)],
    ),
    "duplicate": (keys("Control+d"), [C, (1, 60, 1), E, G]),
    "nudge": (keys("ArrowRight"), [(0.25, 60, 1), E, G]),
    "transpose": (keys("Control+a", "Shift+ArrowDown"), [(0, 48, 1), (2, 52, 1), (G[0], 55, 1)]),
    "quantize": (keys("q", on=(4.5, 67)), [C, E, (4, 67, 1)]),
    "legato": (lambda s: s.click("Legato"), [(0, 60, 2), (2, 64, F(21, 10)), G]),
    "humanise": (lambda s: s.click("Humanise"), lambda notes: [round(note[0]) for note in notes] == [0, 2, 4]),
}


@pytest.mark.parametrize("name", NOTES)
def test_notes(studio, name):
    check(studio, NOTES[name][0], played, NOTES[name][1])


def test_quantize_takes_its_strength_and_swing_from_the_settings(studio):
    def quantize(s):
        s.click("Quantize settings")
        s.page.get_by_label("Strength").fill("50")
        s.press("Escape", "q")

    check(studio, quantize, played, [C, E, (F(81, 20), 67, 1)])


def test_lanes_and_articulations(studio):
    def stroke(name):
        return lambda s: s.drag(s.at(name, 2, 4), s.at(name, 96, 56))

    check(studio, stroke("Velocity"), lambda song: [note[3] for note in notes_of(song)], [127, 1, 96])
    studio.page.get_by_label("Lane under the notes").select_option(label="Bend")
    check(
        studio,
        stroke("Bend"),
        lambda song: events_of(song, 128),
        lambda events: events[0][1] > 7500 > -7500 > events[-1][1],
    )
    check(
        studio,
        lambda s: s.choose("Pizzicato", s.note(2.5, 64)),
        lambda song: timeline.read(song, 1, "notes")["articulation"].tolist(),
        [0, 1, 0],
    )


def clips(song):
    return [
        (clip.track_id, clip.start / QUARTER, clip.length / QUARTER, *["loop"] * bool(clip.loop), *["mute"] * clip.mute)
        for clip in song.all(Clip)
    ]


def on_clip(*presses):
    return lambda s: (s.drag(s.clip(4)), s.press(*presses))


CLIPS = {
    "make": (lambda s: s.page.mouse.dblclick(*s.clip(9, 1)), [(1, 0, 8), (2, 8, 16)]),
    "move to another track": (lambda s: s.drag(s.clip(4), s.clip(8.2, 1)), [(2, 4, 8)]),
    "drag-copy": (lambda s: s.drag(s.clip(4), s.clip(16), holding="Alt"), [(1, 0, 8), (1, 12, 8)]),
    "trim the end": (lambda s: s.drag(s.clip(7.8), s.clip(3)), [(1, 0, 3)]),
    "trim the start": (lambda s: s.drag(s.clip(0.2), s.clip(2)), [(1, 2, 6)]),
    "loop": (lambda s: s.drag(s.clip(7.8, down=6), s.clip(24, down=6)), [(1, 0, 24, "loop")]),
    "split": (lambda s: s.choose("Split here", s.clip(3)), [(1, 0, 3), (1, 3, 5)]),
    "duplicate": (on_clip("Control+d"), [(1, 0, 8), (1, 8, 8)]),
    "mute": (on_clip("Shift+M"), [(1, 0, 8, "mute")]),
    "marquee and delete": (lambda s: (s.drag(s.clip(12, 1), s.clip(6)), s.press("Delete")), []),
    "copy and paste": (
        lambda s: (on_clip("Control+c")(s), s.drag(s.clip(12, 1)), s.press("Control+v")),
        [(1, 0, 8), (2, 12, 8)],
    ),
    "snap to triplets": (
        lambda s: (s.page.get_by_label("Snap").first.select_option("1/4T"), s.drag(s.clip(4), s.clip(5.3))),
        [(1, 4 / 3, 8)],
    ),
    "insert a bar": (lambda s: s.choose("Insert a bar before bar 1", s.ruler(1)), [(1, 4, 8)]),
    "delete a bar": (lambda s: s.choose("Delete bar 1", s.ruler(1)), [(1, 0, 4)]),
    "duplicate bars": (
        lambda s: (s.drag(s.ruler(0.1), s.ruler(8)), s.choose("Duplicate bars 1–2", s.ruler(3))),
        [(1, 0, 8), (1, 8, 8)],
    ),
}


@pytest.mark.parametrize("name", CLIPS)
def test_clips(studio, name):
    check(studio, CLIPS[name][0], clips, CLIPS[name][1])


def test_join_and_escape(studio):
    on_clip("Control+d")(studio)
    check(studio, lambda s: s.press("Control+a", "j"), clips, [(1, 0, 16)])
    studio.page.mouse.move(*studio.clip(4))
    studio.page.mouse.down()
    studio.page.mouse.move(*studio.clip(30), steps=3)
    studio.press("Escape")
    studio.page.mouse.up()
    assert clips(studio.song()) == [(1, 0, 8), (1, 8, 8)]


def drop(studio, name, data, at):
    script = "([name, bytes]) => { const t = new DataTransfer(); t.items.add(new File([new Uint8Array(bytes)], name)); return t }"
    event = {
        "dataTransfer": studio.page.evaluate_handle(script, [name, list(data)]),
        "clientX": at[0],
        "clientY": at[1],
    }
    studio.page.get_by_role("img", name="Clips").dispatch_event("drop", event)


def test_dropped_files_and_fades(studio):
    midi = write_song("a.mid", song_with("1: A4"))[0]
    check(studio, lambda s: drop(s, "a.mid", midi, s.clip(9)), lambda song: notes_of(song, 3), [(8, 69, 1, 96)])
    soundfile.write(wave := io.BytesIO(), tone(220, 4), RATE, format="FLAC")

    def drop_sound(s):
        drop(s, "take.flac", wave.getvalue(), s.clip(5))
        until(lambda: len(s.song().all(Clip)) == 2)

    check(studio, drop_sound, lambda song: clips(song)[1:], [(4, 4, 8)])
    studio.press("Control+y")
    studio.song()
    check(
        studio,
        lambda s: s.drag(s.clip(4.2, 2, 17), s.clip(6, 2, 17)),
        lambda song: song.all(Clip)[1].audio.fade_in,
        pytest.approx(1),
    )


def test_the_lanes_above_the_tracks(studio):
    studio.click("Key, tempo and meter lanes")
    for row, (lane, text) in enumerate(
        {"sections": "Verse", "chords": "Dm7", "keys": "Ebm", "tempos": "91,5", "meters": "7/8"}.items()
    ):
        shown = {"keys": "Eb minor", "tempos": "91.5", "meters": "numerator=7"}.get(lane, text)

        def add(s, row=row, text=text):
            s.page.mouse.dblclick(*s.lane(8.3, row))
            s.answer(text)

        check(
            studio,
            add,
            lambda song, lane=lane: getattr(song.head, lane)[-1],
            lambda point, shown=shown: point.tick == 8 * QUARTER and shown in str(point),
        )
    studio.press("Control+y")
    studio.song()
    check(studio, lambda s: s.drag(s.lane(8.5, 4), s.lane(4.5, 4)), lambda song: song.head.meters[-1].tick, 4 * QUARTER)
    check(studio, lambda s: (s.click("120 bpm"), s.answer("75")), lambda song: song.head.tempos[0].bpm, 75)


def test_tracks(studio):
    def first(song):
        return song.get(Track, 1)

    def in_menu(*items):
        return lambda s: [s.click("More for Violin"), *map(s.choose, items)]

    check(studio, lambda s: s.click("Mute", s.group("Violin")), lambda song: first(song).mute, True)
    check(studio, lambda s: s.press("s"), lambda song: first(song).solo, True)
    check(studio, lambda s: s.turn("Volume", -30, 0), lambda song: first(song).gain, lambda gain: -25 < gain < -5)
    check(
        studio,
        lambda s: (in_menu("Rename…")(s), s.answer("<b>Viola</b>")),
        lambda song: first(song).name,
        "<b>Viola</b>",
    )
    check(studio, in_menu("Colour…", "Pink"), lambda song: first(song).color, "#e873a0")
    check(
        studio,
        lambda s: s.drag(s.at("Clips", -150, 14), s.at("Clips", -150, 80)),
        lambda song: [t.id for t in song.tracks if t.id > 0],
        [2, 1],
    )
    check(studio, in_menu("Delete"), clips, [])
    check(studio, lambda s: (s.click("Track"), s.choose("Add drums")), lambda song: song.tracks[-1].is_drums, True)


def test_automation(studio):
    def points(song):
        return [(point.tick / QUARTER, round(point.value), point.curve > 0) for point in song.all(Automation)[0].points]

    studio.click("More for Violin")
    studio.choose("Automate: Pan")
    studio.song()
    for quarters, down in ((4, 50), (16, 6)):
        studio.drag(studio.clip(quarters, 1, down))
    assert points(studio.song()) == [(4, -1, False), (16, 1, False)]
    check(studio, lambda s: s.drag(s.clip(16, 1, 6), s.clip(20, 1, 28)), points, [(4, -1, False), (20, 0, False)])
    check(
        studio,
        lambda s: s.drag(s.clip(10, 1, 28), s.clip(10, 1, 8), holding="Alt"),
        points,
        [(4, -1, True), (16, 1, False)],
    )
    check(studio, lambda s: s.choose("Delete point", s.clip(4, 1, 50)), points, [(16, 1, False)])


def test_the_mixer(studio):
    studio.click("Mixer")
    strip = studio.group("Violin", 1)
    check(
        studio, lambda s: s.turn("Volume", 0, 60, strip), lambda song: song.get(Track, 1).gain, lambda gain: gain < -10
    )
    assert len(studio.server.get(f"/api/projects/{studio.id}/history")["steps"]) == 3
    assert studio.server.get(f"/api/projects/{studio.id}")["revision"] > 4  # it acted while it moved
    check(studio, lambda s: s.turn("Pan", 0, -40, strip), lambda song: song.get(Track, 1).pan, 0.5)
    check(
        studio,
        lambda s: s.turn("Send to Reverb", 0, -40, strip),
        lambda song: song.get(Track, 1).sends[-1].gain,
        lambda gain: gain > -6,
    )
    check(
        studio, lambda s: strip.get_by_label("Output").select_option("-1"), lambda song: song.get(Track, 1).output, -1
    )
    check(studio, lambda s: s.click("Add a bus"), lambda song: song.get(Track, -2).kind, "bus")


def test_the_rack(studio):
    def chain(song):
        return [(device.effect, device.bypass) for device in song.all(Device, 1)]

    def browse(s):
        s.page.get_by_label("Search sounds").fill("synth pad")
        s.page.get_by_role("option", name="Analog Pad").click()
        s.song()
        s.press("ArrowDown")

    studio.click("Rack")
    for effect in ("EQ", "Compressor"):
        studio.click("Add an effect")
        studio.choose(effect)
    assert chain(studio.song()) == [("eq", False), ("compressor", False)]
    check(studio, lambda s: s.click("Move later"), chain, [("compressor", False), ("eq", False)])
    check(studio, lambda s: s.click("On"), chain, [("eq", True), ("compressor", False)])
    check(studio, lambda s: s.click("Remove effect"), chain, [("compressor", False)])
    studio.page.get_by_role("img", name="EQ curve").scroll_into_view_if_needed()
    check(
        studio,
        lambda s: s.drag(s.at("EQ curve", 164, 130), s.at("EQ curve", 164, 65)),
        lambda song: song.all(Device, 1)[0].params["band2_gain"],
        10,
    )
    check(
        studio,
        lambda s: s.page.get_by_label("Listens to").select_option("2"),
        lambda song: song.all(Device, 1)[1].sidechain,
        2,
    )
    check(studio, browse, lambda song: song.get(Track, 1).instrument, Synth(preset="Supersaw Pad"))
    studio.press("Control+y")
    check(
        studio,
        lambda s: s.turn("Synth · Unison", 0, 80),
        lambda song: song.get(Track, 1).instrument.params,
        {"unison": 4},
    )
