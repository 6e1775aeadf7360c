import json

import pytest
from playwright.sync_api import expect

from apps.connectors.voice import sound
from tests.browser.chromium import CHROMIUM, QUIET, new_page
from tests.model_server import KEY, Say
from tests.servers import Server, until
from tests.speech import needs_voice, spoken

# Notes the length and peak of each recorded sound that the page plays.
PLAYED = """
const start = AudioBufferSourceNode.prototype.start
AudioBufferSourceNode.prototype.start = function () {
  window.played = [this.buffer.duration, this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b))]
  start.call(this)
}
"""


@pytest.fixture
def atri(browser, tmp_path, model):
    with Server(tmp_path / "data", OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")).sign_up() as server:
        yield server
    assert "Traceback" not in server.output


@needs_voice
@pytest.mark.parametrize(
    ("said", "begin"),
    [
        ((1, "Make the piano louder", 2), lambda page: page.keyboard.press("F2")),
        (
            (1, "I will be home for dinner", 1.5, "Hey Studio, make the piano louder", 2),
            lambda page: page.get_by_role("button", name="Listen for").click(),
        ),
    ],
    ids=["key", "wake word"],
)
def test_speech_through_the_microphone_starts_a_turn_and_the_reply_is_spoken(
    browser, atri, model, tmp_path, said, begin
):
    (tmp_path / "said.wav").write_bytes(sound.as_wav(spoken(*said)))
    fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags = [*QUIET, *fake, f"--use-file-for-fake-audio-capture={tmp_path}/said.wav%noloop"]
    for job in ("hearing", "speaking"):
        atri.post("/api/channels/services", job=job)
    model.script.append(Say("The piano is **louder** now."))
    with browser.browser_type.launch(executable_path=CHROMIUM, args=flags) as own:
        page = new_page(own, atri)
        page.add_init_script(PLAYED)
        page.goto("/chat")
        page.get_by_role("button", name="Talk").wait_for()
        begin(page)
        seconds, peak = page.wait_for_function("() => window.played", timeout=90_000).json_value()
        assert (1 < seconds < 5, peak > 0.2, page.errors) == (True, True, [])
    [request] = model.requests
    assert "piano louder" in atri.get("/api/chats/1")["messages"][0]["text"].lower()
    assert "dinner" not in str(request)


def test_memory_is_read_confirmed_edited_and_forgotten_on_its_page(atri, open_page, model):
    drawn = [{"text": "Likes dub", "quote": "some dub", "confidence": 0.7}]
    model.script += [Say("Sure."), Say(json.dumps(drawn))]
    atri.post(f"/api/chats/{atri.post('/api/chats')}/messages", text="Maybe some dub", key="k")
    until(lambda: model.requests and atri.get("/api/memory")["queue"]["waiting"])
    page = open_page(atri)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/memory/activity")
    page.get_by_role("button", name="Run now").click()
    page.get_by_role("link", name="Facts").click()
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_role("region", name="Facts")).to_contain_text("Likes dub")
    page.get_by_role("link", name="Pages").click()
    expect(page.get_by_label("Text")).to_have_value("- Likes dub")
    page.get_by_label("Text").fill("Left-handed\n- Likes dub")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved.").wait_for()
    page.get_by_role("searchbox").fill("left-handed")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Search your memory")).to_contain_text("Page · Profile")
    page.get_by_role("link", name="Facts").click()
    page.get_by_role("button", name="Forget").click()
    page.get_by_text("Tell the agent what you play").wait_for()

    page.goto("/settings/adapters")
    page.get_by_role("button", name="Add an adapter").click()
    page.get_by_role("button", name="Save").click()
    assert len(page.get_by_label("Token, shown only once").input_value()) > 40
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Link my number").click()
    assert page.get_by_label("Send this to the bot").input_value().startswith("/link ")
