import os

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from apps.music import timeline
from apps.music.records import Clip, Device, Track
from apps.music.time import QUARTER
from tests.audio.sound import pitch, tone
from tests.browser.chromium import CHROMIUM, QUIET, Studio, new_page, record, wait_for_sound
from tests.hosts import INSTRUMENTS, exported, needs_card, needs_plugins, onset, paced_card, set_up
from tests.servers import until

KEYBOARD = """
const input = {}
navigator.requestMIDIAccess = async () => Object.assign(new EventTarget(), { inputs: new Map([["keys", input]]) })
window.midi = (...bytes) => input.onmidimessage({ data: Uint8Array.from(bytes), timeStamp: performance.now() })
localStorage["atri.recording"] = JSON.stringify({ midi: true, countIn: 0, takes: true })
"""


def reach(page, place):
    page.wait_for_function(f"() => document.querySelector('output.position').textContent.startsWith('{place}')")


def notes(studio, track=2):
    return timeline.read(studio.song(), track, "notes")


def test_computer_keys_are_recorded_after_a_count_in_as_one_undo_step(studio):
    page = studio.page
    wait_for_sound(page)
    studio.click("Arm for recording", studio.group("Second"))
    studio.press("B")
    page.get_by_role("group", name="Keyboard").wait_for()
    heard = record(page, lambda: page.keyboard.press("h", delay=400), 0.2)[:9600]
    unbroken = max(np.split(heard, np.flatnonzero(heard == 0)), key=len)  # a busy machine leaves gaps in live sound
    assert pitch(unbroken) == pytest.approx(69, abs=0.2)
    studio.press("R")
    page.wait_for_timeout(1000)
    expect(page.get_by_label("Position in bars")).to_have_text("1.1.1")
    for place, key in (("1.2", "a"), ("1.4", "d")):
        reach(page, place)
        page.keyboard.press(key, delay=250)
    studio.press("R")
    played = until(lambda: len(found := notes(studio)) == 2 and [found])[0]
    assert played["pitch"].tolist() == [60, 64]
    assert (played["start"] / QUARTER).tolist() == pytest.approx([1.3, 3.3], abs=0.5)
    studio.press("Control+z")
    assert not len(notes(studio))


def test_what_was_just_played_can_be_kept(studio):
    studio.group("Second").click()
    studio.press("B")
    for name in ("C4", "G4"):
        studio.page.get_by_role("button", name=name, exact=True).click(delay=100, position={"x": 20, "y": 70})
    studio.press("Shift+R")
    assert notes(studio)["pitch"].tolist() == [60, 67] and notes(studio)["start"][0] == 0


def test_loop_takes_from_a_midi_keyboard_survive_a_closed_tab(server, open_page):
    id = server.post("/api/projects", title="Takes")["id"]
    server.edit(id, {"op": "add_track", "name": "Keys"}, {"op": "write_score", "track_id": 1, "score": "9: C4"})
    (page := open_page(server)).add_init_script(KEYBOARD)
    page.add_init_script(
        f"localStorage['atri.studio.{id}'] = JSON.stringify({{loop: {{start: 0, end: {4 * QUARTER}, isOn: true}}}})"
    )
    studio = Studio(page, server, id)
    wait_for_sound(page)
    studio.press("R")
    reach(page, "1.2")
    page.evaluate("midi(0x90, 50, 80), midi(0xb0, 1, 99)")
    reach(page, "1.4")
    page.evaluate("midi(0x80, 50, 0)")
    reach(page, "1.2")
    page.evaluate("midi(0x90, 55, 70)")
    reach(page, "1.3")
    page.goto("/projects")
    studio = Studio(open_page(server), server, id)
    until(lambda: notes(studio, 1)["pitch"].tolist() == [55, 60])
    song = studio.song()
    assert (song.get(Track, 2).name, song.get(Track, 2).mute) == ("Keys, take 1", True)
    assert notes(studio)["pitch"].tolist() == [50] and timeline.read(song, 2, "events")["value"].tolist() == [99]


def test_a_microphones_take_survives_a_closed_tab(server, browser, tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(440, 10, 0.3), 48_000)
    fake = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path}/a.wav",
    ]
    id = server.post("/api/projects", title="Voice")["id"]
    server.edit(id, {"op": "add_track", "kind": "audio"})
    with browser.browser_type.launch(executable_path=CHROMIUM, args=[*QUIET, *fake]) as own:
        studio = Studio(new_page(own, server), server, id)
        wait_for_sound(studio.page)
        studio.press("R")
        reach(studio.page, "2.1")
        studio.page.close()
        studio = Studio(new_page(own, server), server, id)
        (clip,) = until(lambda: studio.song().all(Clip))
    assert clip.start == 0 and 1.5 < clip.audio.seconds < 3.5  # without the count-in
    audio = exported(server, id)[0]
    assert pitch(audio[4800:48_000]) == pytest.approx(69, abs=0.1) and np.allclose(audio[:, 0], audio[:, 1], atol=1e-5)


@needs_card
def test_a_take_of_the_loudspeakers_lands_in_place_once_the_delay_is_measured(server, browser):
    """A busy Chromium lengthens its buffers between the sweep and the take at times."""
    assert any(abs(seconds_late(server, browser)) < 0.025 for _ in range(3))


def seconds_late(server, browser):
    id = server.post("/api/projects", title="Loopback")["id"]
    note = {"op": "write_score", "track_id": 1, "score": "1: r r C4 r"}
    server.edit(id, {"op": "add_track"}, note, {"op": "add_track", "kind": "audio"})
    wanted = exported(server, id)[0]
    options = {"executable_path": CHROMIUM, "ignore_default_args": ["--mute-audio"]}
    with (
        paced_card() as card,
        card.recording(),
        browser.browser_type.launch(
            args=[*QUIET, "--use-fake-ui-for-media-stream"], env=os.environ | card.variables, **options
        ) as own,
    ):
        card.offer_as_microphone()
        page = (studio := Studio(new_page(own, server), server, id)).page
        wait_for_sound(page)
        page.get_by_role("button", name="Arm").last.click()
        studio.click("Input and output")
        studio.choose("Sound and recording")
        page.get_by_label("Count-in").select_option("None")
        studio.click("Measure the delay")
        expect(page.get_by_label("Extra input delay")).not_to_have_value("0")
        studio.click("Save")
        studio.press("R")
        reach(page, "2.1")
        studio.press("R")
        until(lambda: any(clip.audio for clip in studio.song().all(Clip)))
    server.edit(id, {"op": "update_track", "track_id": 1, "mute": True})
    return (onset(exported(server, id)[0]) - onset(wanted)) / 48_000


@needs_plugins
def test_plugins_are_scanned_chosen_and_turned_in_the_rack(studio):
    page, server = studio.page, studio.server
    set_up(server, server.get("/api/hosts")[0]["id"], [INSTRUMENTS])
    page.goto("/settings/hosts")
    page.get_by_role("button", name="Scan for plugins").click()
    expect(page.get_by_text("Found 18 plugins")).to_be_visible(timeout=90_000)
    page.goto(f"/studio/{studio.id}")
    studio.click("Rack")
    page.get_by_role("option", name="Nekobi").click()
    expect(page.get_by_role("slider", name="Nekobi · Cutoff")).to_have_attribute("aria-valuetext", "25 %")
    studio.turn("Nekobi · Cutoff", 40, 0)
    page.get_by_role("button", name="Add an effect").click()
    studio.choose("ZamDelay")
    expect(page.get_by_role("button", name="Open its window")).to_have_count(2)
    song = studio.song()
    assert song.get(Track, 1).instrument.params == {"@Cutoff": 0.5} and song.all(Device, 1)[0].plugin.name == "ZamDelay"
    assert np.abs(record(page, lambda: studio.press("Space"), 0.3)).max() > 0.01
