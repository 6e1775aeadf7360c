import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from apps.music.time import QUARTER
from tests.audio.sound import decibels, during, pitch
from tests.browser.chromium import Studio, record, wait_for_sound
from tests.browser.test_gestures import played
from tests.servers import Server, until

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def view(studio):
    studio.page.wait_for_timeout(250)
    return json.loads(studio.page.evaluate(f"localStorage['atri.studio.{studio.id}']"))


def position(studio):
    return studio.page.get_by_label("Position in bars")


def test_the_transport_and_keys_that_work_after_a_toolbar_click(studio):
    wait_for_sound(studio.page)
    studio.drag(studio.ruler(2))
    expect(position(studio)).to_have_text("1.3.1")
    studio.click("Follow the playhead")
    assert round(pitch(during(record(studio.page, lambda: studio.press("Space"), 0.5), 0.15, 0.45))) % 12 == 4
    studio.press("Space")
    expect(studio.page.get_by_role("button", name="Follow the playhead")).to_have_attribute("aria-pressed", "false")
    expect(position(studio)).not_to_have_text("1.3.1")
    studio.click("Stop")
    expect(position(studio)).to_have_text("1.3.1")

    studio.drag(studio.ruler(16), studio.ruler(18))
    studio.drag(studio.ruler(17))
    studio.click("Metronome")
    studio.page.wait_for_timeout(500)
    clicks = record(studio.page, lambda: studio.click("Play"), 1.6)
    assert [round(pitch(during(clicks, at, at + 0.04))) for at in (0, 0.5, 1, 1.5)] == [86, 93, 86, 93]
    expect(position(studio)).to_contain_text("5.")


def test_notes_sound_when_touched_and_the_pen_remembers_their_length(studio):
    wait_for_sound(studio.page)
    touched = record(studio.page, lambda: studio.drag(studio.note(4.5, 67)), 0.3)
    assert round(pitch(during(touched, 0.1, 0.3))) % 12 == 7
    studio.drag(studio.note(6.1, 62))
    assert played(studio.song())[-1] == (6, 62, 1)


def test_a_fader_is_heard_while_it_is_held_and_the_meters_move(studio):
    organ = {"op": "update_track", "track_id": 1, "instrument": {"kind": "synth", "preset": "Combo Organ"}}
    studio.server.edit(
        studio.id,
        organ,
        {"op": "set_send", "track_id": 1, "bus_id": -1, "send": None},
        {"op": "write_score", "track_id": 1, "score": "1-2: r\n1: A4*64"},
    )
    wait_for_sound(studio.page)
    studio.click("Mixer")
    loud = record(studio.page, lambda: studio.press("Space"), 1)
    expect(studio.group("Master", 1).get_by_text("LUFS").last).to_contain_text("-2")
    studio.group("Violin", 1).get_by_role("slider", name="Volume").hover()
    studio.page.mouse.down()
    box = studio.group("Violin", 1).bounding_box()
    studio.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 100, steps=5)
    gain = next(track.gain for track in studio.song().tracks if track.id == 1)
    studio.page.wait_for_timeout(400)
    assert decibels(record(studio.page, lambda: None, 0.7)) - decibels(loud) == pytest.approx(gain, abs=1)
    assert gain < -3


def test_zoom_feels_the_same_in_pixels_and_lines_and_the_view_is_kept(studio):
    canvas, scales = studio.page.get_by_role("img", name="Clips"), [view(studio)["timeline"]["scale"]]
    for delta, mode in ((-120, 0), (-3, 1)):
        canvas.dispatch_event("wheel", {"deltaY": delta, "deltaMode": mode, "ctrlKey": True, "clientX": 500})
        scales.append(view(studio)["timeline"]["scale"])
    assert scales[1] / scales[0] == pytest.approx(scales[2] / scales[1]) != 1
    (x, y), session = studio.clip(30, 1), studio.page.context.new_cdp_session(studio.page)
    for kind, spread in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100)):
        session.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": x + side * spread, "y": y} for side in (-1, 1)]},
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    kept = view(studio)
    assert kept["timeline"]["scale"] == pytest.approx(2 * scales[2], rel=0.05)
    studio.page.reload()
    canvas.wait_for()
    assert view(studio) == kept


def test_the_piano_roll_opens_on_the_notes(studio):
    studio.server.edit(studio.id, {"op": "write_score", "track_id": 2, "score": "40: C7"})
    studio.group("Second").click(position={"x": 60, "y": 14})
    roll = view(studio)["roll"]
    assert roll["start"] == 39 * 4 * QUARTER
    assert 0 < (127 - 96) * roll["keyHeight"] - roll["top"] < 280


def test_history_undoes_any_step_and_restores_a_version(studio):
    studio.click("History")
    studio.click("Name this version")
    studio.answer("Before")
    for place in ((1.1, 62), (3.1, 65)):
        studio.drag(studio.note(*place))
    steps = studio.page.get_by_role("listitem").filter(has_text="Added notes")
    expect(steps).to_have_count(2)
    expect(steps.last).to_contain_text("owner · Violin")
    studio.click("Undo this step", steps.last)
    assert [note[1] for note in played(studio.song())] == [60, 64, 65, 67]
    studio.click("Restore")
    assert len(played(studio.song())) == 3


def test_projects(studio):
    page = studio.page
    page.get_by_role("link", name="Projects").click()
    studio.click("New project")
    studio.answer("<i>Fresh</i>")
    expect(page.get_by_text("This song has no tracks yet")).to_be_visible()
    page.go_back()
    for item in ("Duplicate", "Rename…"):
        studio.click("More for <i>Fresh</i>")
        studio.choose(item)
    studio.answer("Renamed")
    studio.click("More for Renamed")
    studio.choose("Delete")
    expect(page.get_by_role("heading", name="Renamed")).to_have_count(0)
    page.get_by_text("Deleted (1)").click()
    studio.click("Restore")
    expect(page.get_by_role("heading", name="Renamed")).to_be_visible()
    expect(page.get_by_role("heading", name="<i>Fresh</i> (copy)")).to_be_visible()


def test_two_browsers_stay_identical_and_edits_outlast_a_lost_connection(open_page, tmp_path):
    with Server(tmp_path / "data").sign_up() as server:
        id = server.post("/api/projects", title="Duet")["id"]
        server.edit(id, {"op": "add_track"}, {"op": "write_score", "track_id": 1, "score": "1: C4"})
        one, two = (Studio(open_page(server), server, id) for _ in range(2))
        wait_for_sound(one.page)
        server.kill()
        one.drag(one.note(1.1, 62))
        one.page.mouse.dblclick(*one.note(0.5, 60))
        one.click("Mute")
        expect(one.page.get_by_text("Connection lost. 3 edits will be sent")).to_be_visible()
        two.page.context.set_offline(True)
        two.drag(two.note(0.5, 60), two.note(2.5, 60))
        server.start()
        assert played(one.song()) == [(1, 62, 0.5)]
        two.page.context.set_offline(False)
        expect(two.page.get_by_text("not on track 1")).to_be_visible()
        expect(two.page.get_by_role("button", name="Mute").first).to_have_attribute("aria-pressed", "true")
        for studio in (one, two):
            studio.drag(studio.clip(40))
            studio.drag(studio.note(9, 70), holding="Shift")
        pictures = "[...document.querySelectorAll('canvas')].map((canvas) => canvas.toDataURL())"
        until(lambda: one.page.evaluate(pictures) == two.page.evaluate(pictures))
        wait_for_sound(one.page)


@pytest.mark.parametrize("lost", [None, "edits", "answers"])
def test_an_edit_takes_the_socket_and_is_made_once_if_that_loses_it(server, open_page, lost):
    def relay(near):
        far = near.connect_to_server()
        near.on_message(lambda data: (lost == "edits" and isinstance(data, bytes)) or far.send(data))
        far.on_message(lambda data: (lost == "answers" and b"\xa6answer" in data) or near.send(data))

    id, page, asked = server.post("/api/projects", title="Lossy")["id"], open_page(server), []
    server.edit(id, {"op": "add_track"}, {"op": "write_score", "track_id": 1, "score": "1: C4"})
    page.route_web_socket(f"**/ws/projects/{id}", relay)
    studio = Studio(page, server, id)
    wait_for_sound(page)
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    for key in (62, 64):
        studio.drag(studio.note(key / 2 - 29.9, key))
        studio.song()
    assert [note[:2] for note in played(studio.song())] == [(0, 60), (1, 62), (2, 64)]
    assert asked.count("edits") == 2 * bool(lost)
    assert lost or not any(name.startswith("changes") for name in asked)


def test_a_new_track_comes_into_view_and_the_studio_tab_leads_back_to_it(studio):
    page = studio.page
    studio.server.edit(studio.id, *[{"op": "add_track"}] * 20)
    studio.click("Track")
    studio.choose("Add drums")
    expect(studio.group("Drums")).to_be_in_viewport()
    studio.server.post("/api/projects", title="Edited later")
    page.get_by_role("link", name="Projects").click()
    page.get_by_role("link", name="Studio").click()
    expect(page).to_have_title("Sketch · ATRI")
    expect(studio.group("Drums")).to_be_in_viewport()


def test_an_export_outlasts_its_dialog_and_reports_in_chinese_but_for_names(studio):
    page, held = studio.page, []
    studio.server.edit(studio.id, {"op": "update_track", "track_id": 2, "name": "effects", "mute": True})
    studio.click("Account and pages")
    studio.choose("简体中文")
    page.route("**/exports", lambda route: held.append(route))
    studio.click("导出")
    page.get_by_label("同时导出各音轨").check()  # hidden for MIDI, and so not sent
    page.get_by_label("格式").select_option(label="MIDI：音符")
    studio.click("导出", page.get_by_role("dialog"))
    studio.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    with page.expect_download() as download:
        held[0].continue_()
    assert download.value.suggested_filename == "Sketch.mid"
    studio.click("导出")
    expect(page.get_by_role("dialog")).to_contain_text("已略去静音的音轨（effects）：1。已略去效果：2。已写入")


def test_a_button_whose_request_is_refused_says_why(server, open_page):
    page = open_page(server)
    page.goto("/projects")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import").click()
    chooser.value.set_files({"name": "song.mid", "mimeType": "audio/midi", "buffer": b"Not music at all"})
    expect(page.get_by_text("This is not a MIDI file")).to_be_visible()
    page.goto("/remote")
    page.get_by_role("button", name="Pair a phone").click()
    expect(page.get_by_text("Start it with: atri --lan")).to_be_visible()


def test_a_refusal_is_shown_in_the_persons_language(server, open_page):
    page = open_page(server, locale="zh-CN")
    page.goto(f"/studio/{server.post('/api/projects')['id']}")
    page.get_by_role("button", name="撤销").click()
    expect(page.get_by_text("没有可撤销或重做的步骤。")).to_be_visible()


CLIPPED = """() => [...document.querySelectorAll('header button, nav button, .bar button, header a')].filter((element) => {
  const box = element.getBoundingClientRect()
  if (!box.width || element.closest('.rack')) return false
  return box.right > innerWidth || !element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
}).map((element) => element.outerHTML.slice(0, 120))"""


@pytest.mark.parametrize(
    ("width", "height", "language", "theme"),
    [(1440, 900, "en", "dark"), (1024, 768, "zh-CN", "light"), (390, 844, "en", "light"), (390, 844, "zh-CN", "dark")],
)
def test_every_view_fits_and_axe_finds_no_serious_fault(server, open_page, width, height, language, theme):
    page = open_page(server, width=width, height=height, locale=language)
    page.add_init_script(f"localStorage['atri.theme'] = '\"{theme}\"'\n{AXE.read_text()}")

    def inspect():
        page.locator("#app main").wait_for(state="attached")
        page.wait_for_timeout(400)
        faults = [
            fault for fault in page.evaluate("axe.run()")["violations"] if fault["impact"] in ("serious", "critical")
        ]
        assert [
            (fault["id"], [node["failureSummary"] + node["html"][:99] for node in fault["nodes"][:3]])
            for fault in faults
        ] == []
        assert page.locator("dialog[open]").count() or page.evaluate(CLIPPED) == []

    page.goto("/studio/1")
    page.locator("canvas").first.wait_for()
    assert page.locator("html").get_attribute("lang") == language
    for button in page.locator("nav button" if width < 500 else "button.tab").all():
        button.click()
        inspect()
    for step in (
        page.get_by_role("button", name="History" if language == "en" else "历史").click,
        lambda: page.keyboard.press("?"),
        lambda: page.goto("/projects"),
    ):
        step()
        inspect()
    page.context.clear_cookies()
    page.reload()
    inspect()
