import threading

import pytest
from playwright.sync_api import expect

from tests.audio.sound import during
from tests.browser.chromium import Studio, record, wait_for_sound
from tests.browser.test_main_job import heard_pitch
from tests.browser.test_music import scan
from tests.browser.test_studio import AXE
from tests.model_server import KEY, ModelServer, Say
from tests.music_files import flac, sweep
from tests.servers import Server, until
from tests.songs import notes_of

CHORUSES = {"Low chorus": ("A2", 45), "Middle chorus": ("C3", 48), "High chorus": ("E3", 52)}
PLACES = """() => Object.fromEntries([...document.querySelectorAll(".block")].map(
  (block) => [block.ariaLabel, ["x", "y", "width", "height"].map((name) => Math.round(block.getBoundingClientRect()[name]))]))"""
KEEP_PANNING = """() => void setInterval(() => document.querySelector(".vue-flow__pane").dispatchEvent(
  new WheelEvent("wheel", { deltaX: Date.now() % 400 < 200 ? 2 : -2, bubbles: true })), 16)"""


@pytest.fixture(scope="module")
def servers(browser, tmp_path_factory):
    with ModelServer() as model:
        folder = tmp_path_factory.mktemp("board") / "data"
        with Server(folder, OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")).sign_up() as server:
            yield server, model
    assert "Traceback" not in server.output


@pytest.fixture
def board(servers, open_page):
    page = open_page(servers[0])
    page.server, page.model = servers
    page.project = page.server.post("/api/projects", title="Sketch")["id"]
    page.server.edit(
        page.project, {"op": "add_track", "name": "Bass", "instrument": {"kind": "sampler", "program": 33}}
    )
    page.goto(f"/board/{page.project}")
    expect(block(page, "Brief")).to_be_visible()
    return page


def block(page, name):
    return page.get_by_role("main").get_by_role("group", name=name, exact=True)


def click(within, name):
    within.get_by_role("button", name=name, exact=True).last.click()


def start_chat(page, text):
    click(page.get_by_role("banner"), "New chat")
    expect(block(page, "New chat").get_by_label("Message", exact=True)).to_be_focused()
    page.keyboard.type(text + "\n")
    return block(page, text)


def drag(page, handle, dx, dy):
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=8)
    page.mouse.up()


def saved(page):
    page.wait_for_timeout(300)  # until the camera rests
    page.locator("[data-saved=true]").wait_for(state="attached")
    return page.evaluate(PLACES)


def test_three_choruses_are_laid_out_played_and_adopted_and_the_layout_comes_back(board, open_page):
    for name, (note, _) in CHORUSES.items():
        write = ("midi_write", {"track_id": 1, "score": f"9-38: {note}/4x4"})
        board.model.script += [Say(calls=[("candidate", {"action": "start", "name": name}), write])]
    board.model.script += [Say(calls=[("candidate", {"action": "finish"})]), Say("The **high** one lifts most.")]
    chat = start_chat(board, "Three choruses")
    expect(chat).to_contain_text("lifts most", timeout=30_000)
    expect(chat).to_contain_text("7 tool calls")
    click(board, "Lay out the candidates (3)")
    for name, (_, pitch) in CHORUSES.items():
        click(block(board, name), "Hear from here")
        expect(board.get_by_role("banner").get_by_role("status")).to_be_empty(timeout=120_000)
        assert heard_pitch(during(record(board, lambda: None, 1.6), 1, 1.5)) == pitch
        expect(board.get_by_role("main").get_by_role("button", name="Pause")).to_have_count(1)
    click(block(board, "High chorus"), "Adopt")
    expect(block(board, "High chorus")).to_contain_text("Adopted")
    expect(block(board, "Low chorus")).to_contain_text("In place of “High chorus”")
    click(chat, "Pin to the board")
    expect(block(board, "The high one lifts most.").locator("strong")).to_have_text("high")

    click(board, "Zoom out")
    before = saved(board)
    drag(board, block(board, "Low chorus").get_by_role("heading"), -60, -70)
    drag(board, chat.locator(".corner"), -40, -40)
    places = saved(board)
    assert places["Low chorus"][1] < before["Low chorus"][1] - 50
    assert places["Three choruses"][2] == before["Three choruses"][2] - 40
    assert len(places) == 6
    board.reload()
    elsewhere = open_page(board.server)
    elsewhere.goto(board.url)
    for page in (board, elsewhere):
        expect(block(page, "High chorus")).to_contain_text("Adopted")
        assert saved(page) == {name: pytest.approx(place, abs=1) for name, place in places.items()}
    click(block(board, "Middle chorus"), "Discard")
    click(block(board, "Brief"), "Close")
    expect(elsewhere.locator(".block")).to_have_count(4)

    scripts = []
    elsewhere.on("response", lambda response: response.url.endswith(".js") and scripts.append(response.url))
    studio = Studio(elsewhere, board.server, board.project)
    wait_for_sound(elsewhere)
    assert {note[1] for note in notes_of(studio.song(), 1)} == {52}
    assert {"vue-flow" in board.server.http.get(url).text for url in scripts} == {False}


def test_chats_run_at_once_fork_beside_and_close_without_loss(board):
    gate = threading.Event()
    write = ("midi_write", {"track_id": 1, "score": "1-2: C2 E2 G2 E2"})
    board.model.script += [Say("A slow answer, which ends later.", gate=gate)]
    slow = start_chat(board, "Slow")
    until(lambda: not board.model.script)
    board.model.script += [Say(calls=[write]), Say("A bass line.")]
    quick = start_chat(board, "Quick")
    expect(quick).to_contain_text("A bass line.")
    expect(slow).to_contain_text("Working…")
    gate.set()
    expect(slow).to_contain_text("ends later.")

    click(quick, "Fork from here")
    expect(block(board, "Quick (fork)")).to_contain_text("A bass line.")
    places = saved(board)
    assert places["Quick (fork)"][:2] == [places["Quick"][0] + 424, places["Quick"][1]]
    click(quick.locator("figure"), "Pin to the board")
    expect(block(board, "Bass · bars 1–2").get_by_role("button", name="Hear from here")).to_be_visible()

    rail = board.get_by_role("navigation")
    for item in ("Close", "Rename…"):
        click(rail, "More for Slow")
        board.get_by_role("menuitem", name=item).click()
    board.get_by_role("dialog").get_by_role("textbox").fill("Verse")
    board.keyboard.press("Enter")
    expect(slow).to_have_count(0)
    click(rail, "Verse Closed")
    verse = block(board, "Verse")
    expect(verse.get_by_label("Message", exact=True)).to_be_focused()
    expect(verse).to_contain_text("ends later.")
    board.keyboard.type("Half a thought")
    for _ in range(6):
        click(board, "Zoom out")
    expect(board.get_by_role("button", name="35%")).to_be_visible()
    expect(verse.locator(".outline")).to_contain_text("ends later.")
    verse.locator(".outline").dblclick()
    expect(verse.get_by_label("Message", exact=True)).to_have_value("Half a thought")
    click(verse, "Close")
    click(rail, "Verse Closed")
    expect(verse.get_by_label("Message", exact=True)).to_have_value("Half a thought")
    board.evaluate(AXE.read_text())
    assert [f for f in board.evaluate("axe.run()")["violations"] if f["impact"] in ("serious", "critical")] == []


def test_a_reply_streams_while_the_board_pans_and_earlier_messages_come_on_scrolling_up(board):
    board.model.script += [Say(f"Answer {n}." + "\n\nMore." * 9) for n in range(5)]
    chat = start_chat(board, "Long")
    for n in range(4):
        expect(chat).to_contain_text(f"Answer {n}.")
        expect(chat).not_to_contain_text("Working…")
        board.keyboard.type("Go on\n")
    expect(chat).to_contain_text("Answer 4.")
    saved(board)
    board.reload()
    expect(chat).to_contain_text("Answer 4.")
    expect(chat).not_to_contain_text("Answer 0.")
    chat.get_by_role("log").hover()
    board.mouse.wheel(10, 0)
    saved(board)
    board.mouse.wheel(0, -3000)
    expect(chat).to_contain_text("Answer 0.")

    gate = threading.Event()
    board.model.script += [Say("Words that come on the way, at last.", gate=gate)]
    chat.get_by_label("Message", exact=True).fill("Once more")
    board.keyboard.press("Enter")
    expect(chat).to_contain_text("Working…")
    board.evaluate(KEEP_PANNING)
    board.locator("[data-moving]").wait_for()
    gate.set()
    expect(chat).to_contain_text("at last.")
    expect(board.locator("[data-moving]")).to_have_count(1)


def test_the_keyboard_and_two_fingers_work_the_board_and_a_note_outlasts_a_closed_page(board):
    keys = board.keyboard
    board.get_by_role("main").focus()
    keys.press("n")
    expect(board.get_by_role("textbox", name="Note")).to_be_focused()
    keys.type("Bridge in C + 0")
    keys.press("Escape")
    x, y, width, height = saved(board)["Bridge in C + 0"]
    for key in ("ArrowRight", "ArrowUp", "Shift+ArrowDown"):
        keys.press(key)
    assert saved(board)["Bridge in C + 0"] == [x + 20, y - 20, width, height + 20]
    keys.press("Delete")
    board.get_by_role("button", name="Bridge in C + 0 Closed").press("Enter")
    expect(board.get_by_role("textbox", name="Note")).to_be_focused()
    keys.press("End")
    keys.type("!")
    board.reload()
    expect(board.get_by_role("textbox", name="Note")).to_have_value("Bridge in C + 0!")

    board.get_by_role("main").focus()
    for _ in range(30):
        keys.press("ArrowDown")
    expect(block(board, "Brief")).not_to_be_in_viewport()
    for _ in range(5):
        keys.press("Tab")
    expect(block(board, "Brief")).to_be_focused()
    expect(block(board, "Brief")).to_be_in_viewport(ratio=1)
    for _ in range(5):
        keys.press("+")
    expect(board.get_by_role("button", name="240%")).to_be_visible()

    device = board.context.new_cdp_session(board)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})
    saved(board)
    board.reload()
    expect(board.get_by_role("button", name="240%")).to_be_visible()
    for kind, apart in (("Start", 200), ("Move", 150), ("Move", 100), ("End", 0)):
        fingers = [{"x": 800 + side * apart, "y": 450, "id": side + 1} for side in (-1, 1) if apart]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(board.get_by_role("button", name="120%")).to_be_visible()


def test_a_reference_song_plays_in_place_and_a_report_compares_the_mix_with_it(board, tmp_path):
    flac(tmp_path / "music/glide.flac", sweep(20), title="Glide", artist="Sine")
    scan(board.server, tmp_path / "music")
    board.server.edit(board.project, {"op": "write_score", "track_id": 1, "score": "1-2: C2 E2 G2 E2"})
    click(board, "Pin something")
    board.get_by_role("menuitem", name="Reference song…").click()
    click(board.get_by_role("dialog").get_by_role("listitem").filter(has_text="Glide"), "Pin to the board")
    song = block(board, "Sine – Glide")
    click(song, "Play")
    click(song, "Pause")
    click(song, "Compare the mix with it")
    expect(song).to_contain_text("The reference, at", timeout=120_000)
    click(board, "Pin something")
    board.get_by_role("menuitem", name="Measure the song").click()
    expect(board.locator(".report")).to_contain_text("Dashed: Sine – Glide", timeout=60_000)
    places = saved(board)
    board.reload()
    expect(board.locator(".report")).to_contain_text("Dashed: Sine – Glide")
    assert saved(board).keys() == places.keys()
