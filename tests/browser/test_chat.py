import io
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.model_server import KEY, Say
from tests.servers import Server


@pytest.fixture
def chat(open_page, tmp_path, model):
    with Server(tmp_path / "data", OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")).sign_up() as server:
        page = open_page(server)
        page.goto("/chat")
        page.server = server
        yield page
    assert "Traceback" not in server.output


def send(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_a_plan_is_approved_a_question_answered_and_an_approval_survives_a_restart(chat, model):
    log = chat.get_by_role("log")
    chat.get_by_label("Mode: Agent").click()
    chat.get_by_role("menuitemcheckbox", name="Plan").click()
    model.script += [
        Say(
            calls=[
                ("todo", {"add": ["Ask", "Tidy"], "doing": [1]}),
                ("ask_user", {"question": "Which?", "choices": ["Old", "New"]}),
            ]
        ),
        Say(calls=[("change_mode", {"mode": "agent", "plan": "Delete the **old** one."})]),
        Say(calls=[("project", {"action": "delete", "title": "Wrong"})]),
        Say("It is gone."),
    ]
    send(chat, "Tidy up")
    expect(chat.get_by_text("To do: 0 of 2 done")).to_be_visible(timeout=20_000)
    click(chat, "Old")
    expect(log.locator("strong", has_text="old")).to_be_visible()
    click(chat, "Approve")
    expect(log).to_contain_text("Allow this?")
    expect(chat.get_by_label("Mode: Agent")).to_be_visible()
    chat.server.kill()
    chat.server.start()
    click(chat, "Edit")
    chat.get_by_label("Arguments").fill('{"action": "delete", "title": "Last Tram Home"}')
    click(chat, "Run as edited")
    expect(log).to_contain_text("It is gone.", timeout=20_000)
    assert chat.server.get("/api/projects") == []
    click(chat, "Timeline")
    expect(chat.get_by_role("dialog", name="Timeline")).to_contain_text("Question")
    chat.goto("/settings/permissions")
    expect(chat.get_by_text("Edited · by you")).to_be_visible()


def test_a_reload_in_mid_reply_loses_nothing_and_chats_are_kept_in_order(chat, model):
    words = "".join(f"word {number} 🎹 " for number in range(90)).strip()
    gate, log = threading.Event(), chat.get_by_role("log")
    model.script += [Say(words, pause=0.02, gate=gate), Say("Second try."), Say("Seen.")]
    send(chat, "Talk")
    expect(log).to_contain_text("word 1", timeout=20_000)
    gate.set()
    chat.reload()
    expect(log).to_contain_text("word 50")
    assert words.startswith(log.locator(".prose").inner_text())
    expect(log.locator(".prose")).to_have_text(words)
    click(chat, "Try again")
    expect(log.locator(".prose")).to_have_text("Second try.")

    Image.new("RGB", (40, 30), "red").save(image := io.BytesIO(), "PNG")
    with chat.expect_file_chooser() as chooser:
        click(chat, "Attach a file")
    chooser.value.set_files({"name": "chart.png", "mimeType": "image/png", "buffer": image.getvalue()})
    expect(chat.get_by_text("@attachments/chart.png")).to_be_visible()
    chat.get_by_label("Message", exact=True).fill("See @cha")
    chat.get_by_role("option", name="chart.png").click()
    chat.keyboard.press("Enter")
    expect(log.get_by_alt_text("Attached image")).to_have_js_property("naturalWidth", 40)
    expect(log).to_contain_text("Seen.")
    click(chat, "Fork from here")
    expect(chat.get_by_role("heading", name="Talk (fork)")).to_be_visible()
    chat.get_by_label("Message", exact=True).fill("/cos")
    chat.keyboard.press("Tab")
    chat.keyboard.press("Enter")
    expect(log).to_contain_text("This chat: 0 tokens")
    chat.once("dialog", lambda dialog: dialog.accept())
    click(chat, "More for Talk")
    chat.get_by_role("menuitem", name="Delete").click()
    expect(chat.get_by_role("navigation", name="Chats").get_by_role("link")).to_have_count(1)
