import threading

import numpy as np
import pytest
from playwright.sync_api import expect

from apps.music.time import QUARTER
from tests.audio.sound import during
from tests.browser.chromium import Studio, record, wait_for_sound
from tests.cluster import Cluster, needs_services
from tests.model_server import KEY, Say
from tests.servers import ACCOUNT, Server
from tests.songs import notes_of, state

BASSLINE = "1-8: v110 85% C2 Eb2 G2 Bb2 | Ab2 F2 D2 G1"
WRITTEN = [36, 39, 43, 46, 44, 41, 38, 31]


def heard_pitch(audio):
    """The key whose period the sound repeats at best, which a strong overtone cannot fool."""
    lags = np.round(48_000 / (440 * 2 ** ((np.arange(28, 60) - 69) / 12))).astype(int)
    scores = np.array([np.corrcoef(audio[:-lag], audio[lag:])[0, 1] for lag in lags])
    return 28 + np.flatnonzero(scores > scores.max() - 0.03)[-1]


@pytest.fixture
def server(size, tmp_path):
    """Nobody has signed up yet."""
    with Server(tmp_path / "data") if size == "small" else Cluster(tmp_path) as running:
        yield running if size == "small" else running.servers[0]


@pytest.mark.parametrize(
    ("kind", "size"),
    [("openai", "small"), ("anthropic", "small"), pytest.param("openai", "large", marks=needs_services)],
)
def test_ask_for_a_bassline_watch_it_appear_hear_it_and_take_it_back(server, open_page, model, kind):
    page = open_page(server)
    page.goto(server.setup_link)
    page.get_by_label("Name").fill(ACCOUNT["username"])
    page.get_by_label("Password").fill(ACCOUNT["password"])
    page.get_by_role("button", name="Make my account").click()
    expect(page.get_by_role("heading", name="Last Tram Home")).to_be_visible()
    server.http.cookies.update({cookie["name"]: cookie["value"] for cookie in page.context.cookies()})
    studio = Studio(page, server, 1)
    wait_for_sound(page)
    assert record(page, lambda: studio.press("Space"), 0.5).max() > 0.02
    studio.click("Stop")

    page.get_by_role("link", name="Add a provider").click()
    studio.click("Add a provider")
    page.get_by_label("Service").select_option({"openai": "Ollama", "anthropic": "Anthropic"}[kind])
    for label, value in {"Address": model.url(kind), "API key": KEY}.items():
        page.get_by_label(label).fill(value)
    studio.click("Save")
    studio.click("Add", page.get_by_role("dialog").get_by_role("listitem").filter(has_text="scripted"))
    page.get_by_text("Added").wait_for()
    page.go_back()
    wait_for_sound(page)

    before, gate = studio.song(), threading.Event()
    calls = [
        ("midi_write", {"track_id": 1, "score": BASSLINE}),
        ("track", {"action": "update", "track_id": 1, "solo": True}),
    ]
    model.script += [
        Say("Here comes a bassline in C minor.", calls, gate=gate),
        Say("It is in **bars 1 to 8**. <img src=x> ![](/y)"),
    ]
    roll = page.get_by_role("img", name="notes of Bass")
    page.get_by_label("Message").fill("write an 8-bar C minor synthwave bassline on track 1")
    studio.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("Here comes a", timeout=20_000)
    expect(page.get_by_role("log")).not_to_contain_text("bassline in C minor")
    gate.set()
    expect(page.get_by_role("log").locator(".prose strong")).to_have_text("bars 1 to 8")
    expect(page.get_by_role("log").locator("img")).to_have_count(0)
    notes = notes_of(studio.song())
    assert [pitch for start, pitch, *_ in notes if start < 32] == WRITTEN * 4
    expect(roll).to_have_attribute("aria-label", f"{len(notes)} notes of Bass")

    beat = float(before.tempo.seconds_at(QUARTER))
    audio = record(page, lambda: studio.press("Space"), 8 * beat)
    assert [heard_pitch(during(audio, (n + 0.2) * beat, (n + 0.7) * beat)) for n in range(8)] == WRITTEN
    expect(page.get_by_label("Position in bars")).to_contain_text("3.")

    studio.press("Space", "Control+z")
    expect(roll).to_have_attribute("aria-label", f"{len(notes_of(before))} notes of Bass")
    assert state(studio.song()) == state(before)
    assert "Traceback" not in server.output
