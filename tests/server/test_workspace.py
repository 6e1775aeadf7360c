"""The file tools and the Files page's routes."""

import io
import json
import shutil
import zipfile

import pytest
from asgiref.sync import async_to_sync
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from apps.agent.models import Rule
from apps.core import registry
from apps.workspace import texts
from tests.band import wav
from tests.model_server import Say
from tests.server import reach
from tests.server.reach import put, send
from tests.server.turns import respond, results, turn, waiting

agent = reach.agent
PDF = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 29>>stream
BT /F 9 Tf (Lead sheet) Tj ET
endstream endobj
trailer<</Root 1 0 R>>
startxref
0
%%EOF"""


def body_of(response):
    async def read():
        return b"".join([piece async for piece in response.streaming_content])

    return async_to_sync(read)()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_edit_keeps_how_the_file_was_saved(agent, workspace, encoding, end):
    text = "第一段：今天的天气很好，我们一起去唱歌\n副歌：明天会更好\nTempo 90\n"
    file = put(workspace, "lyrics.txt", text.replace("\n", end).encode(encoding))
    assert "2\t副歌" in agent("read", path="lyrics.txt")
    agent("edit", path="lyrics.txt", old="更好\nTempo 90", new="更好\nTempo 96")
    assert file.read_bytes() == text.replace("90", "96").replace("\n", end).encode(encoding)
    assert "-Tempo 90\n+Tempo 96" in agent.call.cards[0]["diff"]


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\ufeff")))
def test_any_utf8_text_comes_back_as_it_was(text):
    assert texts.encoded(texts.decoded(text.encode()), text.encode()) == text.encode()


def test_a_bad_edit_changes_nothing(agent, workspace):
    file, sound = put(workspace, "a.txt", "la la"), put(workspace, "a.wav", b"RIFF\0\0\1\0\xff\0\0\0")
    assert "2 times" in agent("edit", path="a.txt", old="la", new="do", fails=True)
    assert "does not have" in agent("edit", path="a.txt", old="mi", new="do", fails=True)
    assert "not a text file" in agent("write", path="a.wav", content="x", fails=True)
    assert "pattern" in agent("replace", find="(", to="", is_regex=True, fails=True)
    assert (file.read_text(), sound.stat().st_size) == ("la la", 12)


def test_no_path_or_link_leads_outside(agent, page, workspace, tmp_path):
    secret = put(tmp_path, "elsewhere/secret.txt", "hidden")
    (workspace / "link").symlink_to(secret.parent)
    for path in ("../elsewhere/secret.txt", str(secret), "link/secret.txt"):
        for tool, more in {"read": {}, "write": {"content": "x"}, "grep": {"pattern": "h"}, "list": {}}.items():
            assert "outside" in agent(tool, path=path, fails=True, **more)
        for route in ("", "/content", "/text"):
            assert page.get(f"/api/files{route}", {"path": path}).status_code == 403
        assert page.delete(f"/api/files?path={path}").status_code == 403
    assert agent("grep", pattern="hidden") == agent("glob", pattern="*.txt") == "Nothing found."
    assert zipfile.ZipFile(io.BytesIO(body_of(page.get("/api/files/content")))).namelist() == []
    assert page.delete("/api/files?path=link").status_code == 204
    assert secret.read_text() == "hidden"


@pytest.mark.parametrize("has_ripgrep", [True, False])
def test_files_are_found_by_name_and_content(agent, workspace, monkeypatch, has_ripgrep):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: which(name) if has_ripgrep or name != "rg" else None)
    put(workspace, "songs/a.md", "Verse\r\nChorus\r\n")
    put(workspace, "-b.txt", "chorus\n".encode("utf-16"))
    put(workspace, ".git/c.md", "Chorus")
    assert agent("grep", pattern="Chorus$", context=1) == "songs/a.md-1-Verse\nsongs/a.md:2:Chorus"
    assert agent("grep", pattern="CHORUS", ignore_case=True, glob="*.txt") == "-b.txt:1:chorus"
    assert "There are more" in agent("grep", pattern=".", limit=1)
    agent("grep", pattern="(", fails=True)
    assert agent("glob", pattern="**/*.{md,txt}") == "-b.txt\nsongs/a.md"
    assert agent("list", depth=3).endswith(".git/\nsongs/\n  a.md (15)")


def test_a_replacement_obeys_rules_for_each_file(agent, user, workspace):
    one, two = put(workspace, "a/1.txt", "bpm=90"), put(workspace, "b/2.txt", "bpm=80")
    Rule.objects.create(user=user, effect="deny", tool="*", subject="b/*")
    agent("replace", find="bpm", to="x", fails=True)
    agent("read", path="a/../b/2.txt", fails=True)
    agent("replace", find=r"bpm=(\d+)", to=r"\1 bpm", is_regex=True, path="a")
    assert (one.read_text(), two.read_text()) == ("90 bpm", "bpm=80")


def test_pdfs_are_read_and_code_is_checked(agent, workspace):
    put(workspace, "a.pdf", PDF), put(workspace, "b.pdf", PDF[:40])
    assert agent("read", path="a.pdf") == "[Page 1 of 1]\nLead sheet"
    assert "damaged" in agent("read", path="b.pdf", fails=True)
    for name, bad, good in [("a.py", "print(x)", "x = 1"), ("a.JSON", "{,}", "{}"), ("a.yml", "a: [", "a: 1")]:
        put(workspace, name, bad)
        assert "line 1" in agent("lint", path=name)
        put(workspace, name, good)
        assert agent("lint", path=name) == "No problems."


@pytest.mark.django_db(transaction=True)
def test_a_write_shows_its_diff_before_it_is_approved(model, one_wire, chat, workspace):
    put(workspace, "torn.png", b"\x89PNG")
    model.script += [
        Say(calls=[("write", {"path": "n/a.md", "content": "Hi\n"}), ("read", {"path": "torn.png"})]),
        Say("Ok"),
    ]
    turn(chat)
    assert waiting(chat)[1]["waiting"]["cards"] == [{"kind": "diff", "path": "n/a.md", "diff": "@@ -0,0 +1 @@\n+Hi"}]
    assert not (workspace / "n").exists()
    respond(chat, "once")
    assert ((workspace / "n/a.md").read_text(), chat.runs.last().status) == ("Hi\n", "done")
    assert "damaged" in results(chat)[1]


def test_tools_that_ask_are_not_for_callers_without_a_chat(use):
    assert "only in a chat" in use("bash", command="true", fails=True)
    assert "only in a chat" in use("write", path="a", content="", fails=True)


def test_instructions_are_in_the_prompt_once(agent, workspace):
    put(workspace, "AGENTS.md", "Swing everything.".encode("utf-16"))
    put(workspace, "CLAUDE.md", "@AGENTS.md and @docs/style.md")
    put(workspace, "docs/style.md", "No cowbell.")
    prompt = registry.prompt_for(agent.fresh())
    assert (prompt.count("Swing everything."), prompt.count("No cowbell.")) == (1, 1)


def test_the_page_never_overwrites_what_it_has_not_seen(page, workspace):
    file = put(workspace, "a.html", "<b>one</b>")
    version = page.get("/api/files/text?path=a.html").json()["version"]
    assert send(page, "put", "/api/files/text?path=a.html", text="two", version=version).status_code == 200
    assert send(page, "put", "/api/files/text?path=a.html", text="three", version=version).status_code == 409
    assert send(page, "put", "/api/files/text?path=a.html", text="").status_code == 409
    assert page.post("/api/files/folders?path=x/y").status_code == 204
    assert send(page, "post", "/api/files/move", path="a.html", to="x").status_code == 409
    assert send(page, "post", "/api/files/move", path="x", to="x/y/z").status_code == 400
    assert page.delete("/api/files?path=").status_code == 400
    sent = page.get("/api/files/content?path=a.html")
    assert (body_of(sent), sent["Content-Type"], file.read_text()) == (b"two", "application/octet-stream", "two")
    assert [each["name"] for each in page.get("/api/files").json()["entries"]] == ["x", "a.html"]


def test_a_member_who_is_out_of_room_can_only_make_room(agent, page, user, workspace):
    user.storage_mb = 1
    user.save()
    cache.clear()
    put(workspace, "long.txt", "a\n" * 2**19 + "end")
    assert "storage" in agent("write", path="b", content="x", fails=True)
    assert "storage" in agent("bash", command="touch b", fails=True)
    assert "storage" in page.post("/api/files", {"file": SimpleUploadedFile("b", b"x")}).json()["detail"]
    agent("write", path="long.txt", content="short")
    agent("write", path="b", content="x")


def test_a_search_finds_text_in_an_old_encoding(agent, workspace):
    put(workspace, "lyrics.txt", "Verse 今天的天气很好\n".encode("gbk"))
    assert {agent("grep", pattern=each) for each in ("天气", "Verse")} == {"lyrics.txt:1:Verse 今天的天气很好"}


def test_a_downloaded_folder_is_whole(page, workspace):
    for name in (names := ["song/.git/HEAD", "song/a.txt"]):
        put(workspace, name, "a")
    assert zipfile.ZipFile(io.BytesIO(body_of(page.get("/api/files/content")))).namelist() == names


def test_an_imported_folder_follows_no_link(agent, workspace, tmp_path):
    project = {"tracks": [{"clips": [{"type": "audio", "path": "take.wav"}]}]}
    outside = put(tmp_path, "elsewhere/take.wav", wav())
    for name, target in (("audio", outside.parent), ("take.wav", outside)):
        folder = put(workspace, f"{name}-linked/project.json", json.dumps(project)).parent
        (folder / name).symlink_to(target)
        assert "take.wav is missing" in agent("project", action="import", path=folder.name)
    put(folder, "audio/take.wav", wav())
    assert "missing" not in agent("project", action="import", path=folder.name)
