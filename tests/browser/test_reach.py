"""The Files and Skills pages, MCP servers in Settings, and diffs in the chat."""

import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import mcp_servers
from tests.browser.test_chat import click, send
from tests.model_server import KEY, ModelServer, Say
from tests.server.test_mcp_client import BOOK
from tests.servers import Server


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    with ModelServer() as model:
        variables = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai")}
        with Server(tmp_path_factory.mktemp("reach") / "data", **variables).sign_up() as server:
            server.model = model
            yield server
    assert "Traceback" not in server.output


@pytest.fixture
def page(open_page, served):
    return open_page(served)


def choose(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        click(page, button)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def test_a_file_is_made_in_the_page_and_changed_by_the_agent(page, served):
    page.goto("/files")
    Image.new("RGB", (320, 200), "teal").save(picture := io.BytesIO(), "PNG")
    choose(page, "Upload files", "封面 #1.png", picture.getvalue())
    page.get_by_role("link", name="封面 #1.png").click()
    expect(page.get_by_role("img", name="封面 #1.png")).to_have_js_property("naturalWidth", 320)
    click(page, "New file")
    page.get_by_role("dialog").get_by_role("textbox").fill("notes/idea.md")
    page.keyboard.press("Enter")
    page.get_by_label("Text of the file").fill("# Idea\nTempo 90\n")
    page.get_by_role("link", name="Workspace").click()
    page.go_back()
    click(page, "Save")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    calls = [("edit", {"path": "notes/idea.md", "old": "90", "new": "96"}), ("bash", {"command": "rm *.png"})]
    served.model.script += [Say(calls=calls), Say("Faster now.")]
    page.goto("/chat")
    send(page, "Faster")
    expect(page.get_by_role("figure")).to_contain_text("+Tempo 96", timeout=20_000)
    click(page, "Approve")
    expect(page.get_by_role("log")).to_contain_text("delete files or work for good")
    click(page, "Reject")
    expect(page.get_by_role("log")).to_contain_text("Faster now.")
    page.get_by_role("link", name="notes/idea.md").click()
    expect(page.get_by_label("Text of the file")).to_have_value("# Idea\nTempo 96\n")


def test_a_skill_is_imported_edited_and_exported(page, served):
    page.goto("/skills")
    choose(page, "Import files", "SKILL.md", b"---\nname: bossa\ndescription: Use when: it sways\n---\nClave.")
    page.get_by_role("link", name="bossa").click()
    with page.expect_download() as download:
        click(page, "Export")
    assert download.value.suggested_filename == "bossa.zip"
    click(page, "Edit…")
    page.get_by_label("Text").fill("---\nname: samba\ndescription: Faster\n---\nSurdo.")
    click(page, "Save")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_role("listitem").filter(has_text="samba").get_by_label("On").uncheck()
    assert [(each["name"], each["enabled"]) for each in served.get("/api/skills") if each["origin"] == "own"] == [
        ("samba", False)
    ]


def test_pasted_servers_are_added_signed_in_to_and_inspected(page):
    with mcp_servers.guarded() as remote:
        command, *args = BOOK.split()
        servers = {
            "local": {"command": command, "args": args},
            "remote": {"url": f"{remote.url}/mcp", "oauth": {"scopes": ""}},
        }
        page.goto("/settings/servers")
        click(page, "Paste .mcp.json")
        page.get_by_label("Text of the file").fill(json.dumps({"mcpServers": servers}))
        click(page, "Read")
        click(page, "Add")
        expect(page.get_by_text("It needs you to sign in")).to_be_visible(timeout=20_000)
        click(page, "Add")
        expect(page.get_by_role("button", name="Tools: 6")).to_have_count(1, timeout=20_000)
        click(page, "Sign in")
        expect(page.get_by_role("button", name="Tools: 6")).to_have_count(2, timeout=20_000)
        click(page, "Tools: 6")
        expect(page.get_by_role("dialog")).to_contain_text("mcp__remote__chords_find")
        assert remote.grants == ["authorization_code"]
