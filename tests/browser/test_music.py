"""The Music page, its player, the remote and the installed app, against a real server."""

import json
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.signal import correlate

from tests.browser.chromium import record, wait_for_sound
from tests.model_server import KEY, ModelServer, Say
from tests.music_files import RATE, encoded, flac, picture, sweep
from tests.servers import ATRI, Server, until
from tests.shared import DATA, needs_shared

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}
KEEP_AUDIO = "const Made = Audio; Audio = function () { return (window.audio = new Made()) }"
# Keeps what the player's element plays.
TAP = """async () => {
  const context = new AudioContext({ sampleRate: 44100, latencyHint: "playback" })
  const recorder = context.createScriptProcessor(16384, 2, 1)
  window.played = []
  recorder.onaudioprocess = (event) => played.push([...event.inputBuffer.getChannelData(0)])
  context.createMediaElementSource(audio).connect(recorder).connect(context.destination)
}"""


@pytest.fixture(scope="module")
def agent():
    with ModelServer() as model:
        yield model


@pytest.fixture(scope="module")
def site(browser, agent, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for number, part in enumerate(np.split(sweep(3), [RATE + 77, 2 * RATE]), 1):
        flac(folder / f"music/Suite/{number}.flac", part, title=f"Part {number}", album="Suite", tracknumber=number)
    (folder / "music/Suite/cover.png").write_bytes(picture("teal"))
    encoded(folder / "music/Long.wv", sweep(40))
    (folder / "music/Long.lrc").write_text("[00:00.00]First line\n[00:20.00]Second line")
    provider = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": agent.url("openai"), "OPENAI_MODEL": "scripted"}
    with Server(folder / "data", **provider) as server:
        assert "Songs: 4." in scan(server.sign_up(), folder / "music")
        yield server
    assert "Traceback" not in server.output


def scan(server, folder):
    return subprocess.run(
        [ATRI, "scan", folder], env=server.environment, capture_output=True, text=True, check=True
    ).stdout


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def music_page(open_page, site, path="/music", **options):
    (page := open_page(site, **options)).add_init_script(KEEP_AUDIO)
    page.goto(path)
    page.wait_for_function("() => window.audio")
    return page


def music_player(site, **arguments):
    token = json.loads((site.folder / "server.json").read_text())["token"]
    call = {
        "tool": "music_player",
        "arguments": json.dumps(arguments),
        "agent": "a",
        "key": "k",
        "folder": "/",
        "state": {},
    }
    return site.http.post("/api/tools/local", json=call, headers={"Authorization": f"Bearer {token}"}).json()["text"]


def test_an_album_plays_without_a_gap_and_enters_the_history(site, open_page):
    page = music_page(open_page, site, "/music/albums")
    page.get_by_role("link", name="Suite").click()
    page.evaluate(TAP)
    button(page, "Play all").click()
    page.wait_for_function("() => navigator.mediaSession.metadata?.title === 'Part 3'")
    button(page, "Play music").wait_for()
    page.wait_for_function("() => !played.at(-1).some(Boolean)")
    played, whole = np.concatenate(page.evaluate("played")) * 32768, sweep(3)[:, 0]
    across = whole[RATE // 2 : 5 * RATE // 2]  # both joins
    start = correlate(played, across.astype(float), "valid").argmax()
    assert np.abs(played[start : start + len(across)] - across).max() < 2
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("list", name="Songs").locator(".title")).to_have_text(["Part 3", "Part 2", "Part 1"])


def test_search_seek_lyrics_playlists_and_the_agent(site, open_page):
    assert "No player is open" in until(lambda: "No player" in (text := music_player(site, action="status")) and text)
    page = music_page(open_page, site)
    page.get_by_role("searchbox").press_sequentially("ong")
    expect(page.get_by_role("list", name="Songs").get_by_role("listitem")).to_have_count(1)
    button(page, "More for Long").click()
    page.get_by_role("menu").get_by_text("Add to a playlist…").click()
    page.get_by_role("menu").get_by_text("New playlist…").click()
    page.locator("#answer").fill("<b>Mine")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="<b>Mine").click()
    button(page, "Play Long").click()
    page.get_by_title("Open the full player").click()
    button(page, "Second line").click()
    expect(button(page, "Second line")).to_have_attribute("aria-current", "true")
    page.wait_for_function("() => audio.currentTime > 20.2")
    assert "Paused at 0:2" in music_player(site, action="pause")
    assert "volume 30" in music_player(site, action="volume", volume=30)
    assert "Song 1 of 2" in music_player(site, action="queue", query="part 2")
    assert page.evaluate("[audio.paused, audio.volume]") == [True, pytest.approx(0.09)]
    page.reload()
    button(page, "Play music").click()
    page.wait_for_function("() => audio.currentTime > 20.3 && audio.currentTime < 30")
    assert (answer := music_player(site, action="next")).startswith("Playing at 0:00") and "Part 2" in answer


def test_a_phone_controls_a_desktop_and_takes_over_its_sound(site, open_page, agent):
    id = site.post("/api/projects", title="Sketch")["id"]
    site.edit(
        id,
        {"op": "add_track", "name": "Violin", "instrument": {"kind": "sampler", "program": 40}},
        {"op": "write_score", "track_id": 1, "score": "1-16: C4 D4 E4 F4"},
        {"op": "set_marker", "lane": "sections", "tick": 8 * 53_760, "text": "Chorus"},
    )
    desktop, phone = music_page(open_page, site, f"/studio/{id}"), music_page(open_page, site, "/remote", **PHONE)
    wait_for_sound(desktop)
    desktop.get_by_role("group", name="Transport").click(position={"x": 1, "y": 1})
    phone.get_by_role("button", name="Chorus Bar 9").tap()
    expect(desktop.get_by_role("group", name="Transport").locator("output").first).to_have_text("9.1.1")
    assert np.abs(record(desktop, button(phone, "Play").tap, 0.2)).max() > 0.01
    button(phone, "Pause").tap()
    button(desktop, "Play").wait_for()
    button(phone, "Mixer").tap()
    mute = button(phone.get_by_role("group", name="Violin"), "Mute")
    for is_muted in ("true", "false"):
        mute.tap()
        expect(button(desktop, "Mute").first).to_have_attribute("aria-pressed", is_muted)
        expect(mute).to_have_attribute("aria-pressed", is_muted)

    agent.script += [Say(calls=[("ask_user", {"question": "Which key?", "choices": ["D", "E"]})]), Say("In D, then.")]
    desktop.get_by_role("region", name="Chat").get_by_role("textbox").fill("Transpose it")
    desktop.keyboard.press("Enter")
    phone.get_by_role("button", name="Waits for you").tap()
    button(phone, "D").tap()
    desktop.get_by_text("In D, then.").wait_for()

    button(phone.get_by_role("navigation", name="Controls"), "Music").tap()
    button(phone, "Play Long").tap()
    phone.get_by_label("Place in the song").fill("25")
    desktop.wait_for_function("() => audio.currentTime > 25")
    assert phone.evaluate("audio.paused")
    phone.get_by_label("Sound comes out of").select_option(label="This device")
    phone.wait_for_function("() => !audio.paused && audio.currentTime > 25.3")
    assert desktop.evaluate("audio.paused")
    button(phone, "Pause music").tap()
    button(phone, "Transport").tap()
    reached = desktop.get_by_role("group", name="Transport").locator("output").first.inner_text()
    expect(phone.locator("output")).to_have_text(reached)
    assert np.abs(record(phone, button(phone, "Play").tap, 0.2)).max() > 0.01
    expect(button(desktop, "Play")).to_be_visible()


@needs_shared
def test_every_public_file_plays_or_says_why_not(site, open_page):
    scan(site, DATA / "audio-tags")
    page, failed = music_page(open_page, site), {}
    page.get_by_role("searchbox").click()
    songs = site.get("/api/library/songs")["items"]
    for song in songs:
        answer = music_player(site, action="play", query=f"#{song['id']}")
        if answer.startswith("Playing"):
            page.wait_for_function("() => audio.currentTime > 0", polling=10)
        else:
            failed[song["format"], song["title"]] = answer
        music_player(site, action="stop")
    assert (len(songs), list(failed)) == (41, [("WMA", "full")])
    assert "FFmpeg cannot decode this WMA file" in failed["WMA", "full"]


def test_the_app_installs_opens_offline_updates_and_forgets_its_user(browser, open_page, tmp_path):
    with Server(tmp_path / "data") as server:
        flac(tmp_path / "music/Secret.flac", sweep(5))
        page = music_page(open_page, server.sign_up(), "/settings/folders")
        page.get_by_label("Folder on the server").fill(str(tmp_path / "music"))
        button(page, "Add and scan").click()
        page.get_by_text("Songs: 1.").wait_for()
        page.evaluate("navigator.serviceWorker.ready")
        problems = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in problems} <= {"in-incognito"}
        assert server.http.get("/icon-512.png").content[1:4] == b"PNG"
        server.stop()
        page.goto("/music")
        page.get_by_text("cannot be reached. This page opens").wait_for()
        server.start()
        button(page, "Play Secret").click()

        page.evaluate("navigator.serviceWorker.register('/sw.js?newer')")
        with page.expect_navigation():
            button(page, "Update").click()
        button(page, "Play music").wait_for()

        page.locator("header.bar").get_by_role("button").last.click()
        with page.expect_navigation():
            page.get_by_role("menu").get_by_text("Sign out").click()
        page.get_by_label("Password").wait_for()
        assert set(page.evaluate("Object.keys(localStorage)")) <= {"atri.language", "atri.theme"}
        cached = page.evaluate("""async () => {
          const held = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()))
          return held.flat().map((request) => new URL(request.url).pathname)
        }""")
        assert [path for path in cached if not path.startswith("/static/assets/")] == ["/projects/shell"]
