"""Skills and agent definitions: read, imported, shared and used."""

import io
import json
import re
import zipfile
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import User
from apps.agent import subagents, turns
from apps.core import registry
from apps.core.errors import RefusedError
from apps.skills import frontmatter, tools
from apps.skills.models import Skill
from tests.model_server import Say
from tests.server import reach
from tests.server.reach import Agent, put, send
from tests.server.test_workspace import body_of
from tests.server.turns import WRITE, results, turn
from tests.shared import DATA, shared_files

agent, owner = reach.agent, reach.owner
BOSSA = "---\nname: Bossa\ndescription: Use when: the song sways\nallowed-tools: Read, Bash(git log:*)\n---\n"
BOSSA += "Clave in $ARGUMENTS.\n"


def zipped(files):
    with zipfile.ZipFile(made := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return made.getvalue()


def bring(page, name, content):
    return page.post("/api/skills/import", {"files": SimpleUploadedFile(name, content)}).json()


@pytest.mark.parametrize("path", shared_files("skills/*/**/*.md"))
def test_real_files_load_with_the_right_fields(path):
    expected = json.loads((DATA / "skills/expected.json").read_bytes())[path.relative_to(DATA / "skills").as_posix()]
    fields = expected.get("front_matter") or dict(
        line.split(": ", 1) for line in expected["raw_front_matter"].splitlines()
    )
    found = frontmatter.parse(path.read_text("utf-8"))
    listed = fields.get("tools", fields.get("allowed-tools"))
    assert (found.name, found.description) == (fields["name"], " ".join(fields["description"].split()))
    assert found.tools == (listed.split(", ") if isinstance(listed, str) else listed)
    assert (found.model, found.hint) == (
        fields.get("model", "").replace("inherit", ""),
        fields.get("argument-hint", ""),
    )
    assert found.body == re.split(r"(?m)^---$", path.read_text("utf-8"), maxsplit=2)[2].strip()


@given(st.lists(st.sampled_from([*"\n:-[]{}'\"&*!|> \t#", "name", "tools", "description", "maxTurns", "x", "\n---\n"])))
def test_any_front_matter_loads_or_is_refused_with_a_cause(pieces):
    with suppress(RefusedError):
        assert frontmatter.parse("---\n" + "".join(pieces) + "\n---\nBody", "file").name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_loads_however_it_was_saved(page, encoding):
    saved = ("\n" + BOSSA.replace("name:", "Name :").replace("\n", " \r\n")).encode(encoding)
    assert bring(page, "skill.MD", saved) == {"added": ["bossa"], "problems": []}
    shown = page.get("/api/skills/skill/bossa").json()
    assert (shown["description"], shown["tools"]) == ("Use when: the song sways", ["Read", "Bash(git log:*)"])


def test_a_zip_is_imported_used_and_exported_whole(page, agent, workspace):
    files = {
        "skills/bossa/SKILL.md": BOSSA,
        "skills/bossa/ref/clave.md": "3-2",
        "agents/drummer.md": "---\ndescription: Drums\n---\nHit.",
    }
    more = {"README.md": "Hello", "__MACOSX/skills/x/SKILL.md": "\0", "skills/torn/SKILL.md": "---\nname: torn"}
    done = bring(page, "set.zip", zipped(files | more))
    assert (done["added"], ["no closing" in each for each in done["problems"]]) == (["drummer", "bossa"], [True])
    assert "already" in bring(page, "SKILL.md", BOSSA.encode())["problems"][0]
    assert "bossa: Use when: the song sways" in registry.prompt_for(agent.fresh())
    assert ("ref/clave.md" in agent("skill", name="Bossa"), agent("skill", name="bossa", file="ref/clave.md")) == (
        True,
        "3-2",
    )
    agent("unpack_skill", name="bossa")
    assert (workspace / ".skills/bossa/ref/clave.md").read_text() == "3-2"
    archive = zipfile.ZipFile(io.BytesIO(body_of(page.get("/api/skills/export"))))
    assert {name: archive.read(name).decode() for name in archive.namelist()} == files


def test_a_bad_zip_is_refused(page):
    assert "outside" in bring(page, "a.zip", zipped({"a/SKILL.md": BOSSA, "a/../../b": "x"}))["detail"]
    assert "at most" in bring(page, "a.zip", zipped({"a/SKILL.md": BOSSA, "a/b": bytes(31 * 2**20)}))["detail"]
    assert "damaged" in bring(page, "a.zip", zipped({"a/SKILL.md": BOSSA})[:40])["detail"]
    assert not Skill.objects.exists()


def test_only_the_owner_shares_and_a_member_changes_only_a_copy(page, client, owner):
    send(page, "post", "/api/skills/skill", source=BOSSA)
    other = Agent(User.objects.create_user("other"))
    other("skill", name="bossa", fails=True)
    send(page, "patch", "/api/skills/skill/bossa", enabled=True, shared=True)
    assert "Clave" in other("skill", name="bossa")
    client.force_login(other.user)
    assert client.delete("/api/skills/skill/bossa").status_code == 404
    send(client, "patch", "/api/skills/skill/bossa", enabled=False)
    other("skill", name="bossa", fails=True)
    send(client, "put", "/api/skills/skill/bossa", source=BOSSA.replace("Clave", "Samba"))
    assert ("Samba" in other("skill", name="bossa"), "Clave" in Agent(owner)("skill", name="bossa")) == (True, True)
    assert send(client, "patch", "/api/skills/skill/bossa", enabled=True, shared=True).status_code == 400


def test_the_admin_imports_edits_and_exports(page, owner):
    listed = page.post("/admin/skills/skill/", {"bundles": SimpleUploadedFile("SKILL.md", BOSSA.encode())})
    assert b"Imported: bossa" in listed.content
    id = Skill.objects.get().id
    assert (
        page.get(f"/admin/skills/skill/{id}/change/").status_code
        == page.get("/admin/skills/mcpserver/add/").status_code
        == 200
    )
    sent = page.post("/admin/skills/skill/", {"action": "export", "_selected_action": id})
    assert zipfile.ZipFile(io.BytesIO(sent.content)).namelist() == ["skills/bossa/SKILL.md"]


def test_a_workspaces_skills_follow_its_files_and_the_prompt_stays_small(agent, page, workspace, tmp_path):
    before = len(registry.prompt_for(agent.fresh()))
    for number in range(300):
        put(
            workspace,
            f".claude/skills/style-{number}/SKILL.md",
            f"---\ndescription: {'Long. ' * 99} kind{number}\n---\nOld",
        )
    assert len(registry.prompt_for(agent.fresh())) - before < tools.ROOM + 200
    put(workspace, ".claude/skills/style-7/SKILL.md", "---\ndescription: Polka\n---\nNewer")
    assert (agent("skill", name="style-7"), "style-7" in agent("skill", name="polka", fails=True)) == ("Newer", True)
    (workspace / ".claude/skills/out").symlink_to(put(tmp_path, "out/SKILL.md", BOSSA).parent)
    assert "outside" in page.get("/api/skills/skill/out").json()["problem"]


@pytest.mark.django_db(transaction=True)
def test_a_slash_command_brings_a_skill_that_the_model_may_not_load(model, one_wire, chat, workspace):
    put(workspace, ".claude/skills/b/SKILL.md", BOSSA.replace("name:", "disable-model-invocation: true\nname:"))
    model.script += [Say(calls=[("skill", {"name": "bossa"})]), Say("Done.")]
    turn(chat, "/bossa bar 5")
    assert ("Clave in bar 5." in json.dumps(model.requests[0]), "sways" in json.dumps(model.requests)) == (True, False)


@pytest.mark.django_db(transaction=True)
def test_a_workspaces_agent_keeps_to_its_tools_and_turns(model, one_wire, chat, user, workspace):
    head = "description: Looks\ntools: Read, Grep, Bash(echo *)\ndisallowedTools: [Grep]\nmaxTurns: 2\nmodel: sonnet"
    put(workspace, ".claude/agents/team/scout.md", f"---\n{head}\n---\nYou scout.")
    Agent(user).level("auto")
    assert subagents.roles_of(user)["scout"].model == "sonnet"
    calls = [("bash", {"command": "echo hi"}), ("bash", {"command": "echo hi; ls"}), ("grep", {"pattern": "a"})]
    model.script += [Say(calls=[("delegate", {"tasks": [{"agent": "scout", "task": "Look"}]})]), Say(calls=calls)]
    model.script += [Say(calls=[("todo", {})]), Say("It ran out.")]
    turn(chat)
    offered = {each["function"]["name"] for each in model.requests[1]["tools"]}
    assert offered == {"read", "bash", "terminal", "todo", "load_tools"}
    assert results(chat.agents.get())[:3] == ["hi", "bash is not yours to use like that.", "grep is not yours to use."]
    assert "2 rounds" in results(chat)[0]


@pytest.mark.django_db(transaction=True)
def test_only_an_own_skill_that_the_user_calls_allows_tools_and_only_for_its_turn(
    model, one_wire, chat, page, workspace
):
    source = "---\nname: {}\ndescription: Notes\nallowed-tools: Write(notes/*)\n---\nWrite."
    send(page, "post", "/api/skills/skill", source=source.format("own"))
    put(workspace, ".claude/skills/found/SKILL.md", source.format("found"))

    def asks(text, path, *before):
        model.script[:] = [Say(calls=[*before, ("write", {"path": path, "content": "a"})]), Say("Done.")]
        status = turn(chat, text).status
        turns.stop(chat)
        return status == "asking"

    assert not asks("/own", "notes/a.txt")
    assert asks("Again", "notes/b.txt")
    assert asks("/own", "b.txt")
    assert asks("/found", "notes/b.txt")
    assert asks("Load it", "notes/b.txt", ("skill", {"name": "own"}))
    model.script.clear()


@pytest.mark.django_db(transaction=True)
def test_a_skill_denies_tools_to_its_turn_and_to_that_turns_subagents(model, one_wire, chat, workspace):
    put(workspace, ".claude/skills/look/SKILL.md", "---\ndescription: Looks\ndisallowed-tools: midi_write\n---\nLook.")
    delegate = ("delegate", {"tasks": [{"agent": "arranger", "task": "Write"}]})
    model.script += [
        Say(calls=[("skill", {"name": "look"}), WRITE, delegate]),
        Say(calls=[WRITE]),
        Say("No."),
        Say("No."),
    ]
    turn(chat)
    assert ("forbids this use" in results(chat)[1], "forbids this use" in results(chat.agents.get())[0]) == (True, True)
    model.script += [Say(calls=[WRITE]), Say("Done.")]
    turn(chat)
    assert results(chat)[-1].startswith("Wrote")
