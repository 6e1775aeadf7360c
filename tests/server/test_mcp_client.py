"""Other programs' tools, through the real MCP library on both sides."""

import json
import re
import shlex
import socket
import sys

import httpx2
import pytest

from apps.accounts.models import User
from apps.connectors.mcp_client import links
from apps.core import background, registry
from apps.skills.models import Grant, McpServer
from tests import mcp_servers
from tests.model_server import Say
from tests.server import reach
from tests.server.reach import Agent, put, send
from tests.server.turns import respond, results, turn

agent, owner = reach.agent, reach.owner
pytestmark = pytest.mark.django_db(transaction=True)
BOOK = shlex.join([sys.executable, "-P", mcp_servers.__file__])


@pytest.fixture(autouse=True)
def closed_afterwards():
    yield
    for id in list(links._links):
        background.finish(links.close(id))


@pytest.fixture
def remote():
    with mcp_servers.guarded() as app:
        yield app


def add(page, **fields):
    added = send(page, "post", "/api/mcp/servers", **{"name": "book"} | fields)
    assert added.status_code == 200, added.json()
    return page.post(f"/api/mcp/servers/{added.json()['id']}/test").json()


def test_a_third_party_server_works_from_a_pasted_file(page, owner, model, one_wire, chat):
    entry = {"command": sys.executable, "args": ["-m", "mcp_server_time", "--local-timezone=${ZONE:-UTC}"]}
    [proposed] = send(page, "post", "/api/mcp/parse", text=json.dumps({"mcpServers": {"time": entry}})).json()
    assert add(page, **proposed)["problem"] == ""
    given = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    model.script += [
        Say(calls=[("load_tools", {"group": "mcp:time"})]),
        Say(calls=[("mcp__time__convert_time", given)]),
        Say("21"),
    ]
    assert turn(chat).status == "asking"
    assert ["mcp__time__convert_time" in json.dumps(each["tools"]) for each in model.requests] == [False, True]
    respond(chat, "once")
    assert "21:00:00+09:00" in results(chat)[1]


def test_pages_names_resources_limits_and_a_crash(page, owner, agent, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "ours")
    shown = add(page, command=BOOK, variables="TUNING=432", seconds=1.5)
    names = [each["name"] for each in shown["tools"]]
    assert (len(set(names)), all(re.fullmatch(r"[\w-]{1,64}", name) for name in names)) == (6, True)
    assert [agent(name, call=1) for name in names[:3]] == [
        f"{name} {{'call': 1}} 432 None" for name in mcp_servers.NAMES[:3]
    ]
    assert "TUNING" not in json.dumps([shown, list(McpServer.objects.values())], default=str)
    assert "book://scales" in agent("mcp__book__read_resource")
    assert agent("mcp__book__read_resource", uri="book://scales") == "Dorian"
    assert agent("mcp__book__wrong", fails=True).startswith("wrong")
    assert "within 1.5 s" in agent("mcp__book__slow", fails=True)
    assert "failed" in agent("mcp__book__quit", fails=True)
    assert agent("mcp__book__chords_find").startswith("chords_find")


def test_a_dead_server_is_not_spoken_to_for_a_turn_nor_waited_for_twice(
    page, owner, agent, model, one_wire, chat, monkeypatch
):
    monkeypatch.setattr(links, "CONNECT_SECONDS", 0.5)
    listing = {"tools": [{"name": "any", "input_schema": {}}]}
    with socket.create_server(("127.0.0.1", 0)) as silent:
        McpServer.objects.create(
            user=owner, name="dead", url=f"http://127.0.0.1:{silent.getsockname()[1]}", listing=listing
        )
        model.script += [Say("Hello.")]
        assert (turn(chat).status, links._links) == ("done", {})
        assert "too long" in agent("mcp__dead__any", fails=True)
        first = dict(links._links)
        assert "too long" in agent("mcp__dead__any", fails=True)
        assert links._links == first
    monkeypatch.undo()
    broken = shlex.join([sys.executable, "-c", "import os; exit('bad key ' + os.environ['KEY'])"])
    assert add(page, command=broken, variables="KEY=sk-123456")["problem"].endswith("bad key …")
    assert "No such file" in add(page, name="absent", command="no-such-program")["problem"]


def test_a_bearer_token_stays_with_its_address_and_a_server_can_be_shared(page, owner, remote):
    shown = add(page, url=f"{remote.url}/mcp", api_key="fixed-token")
    other = Agent(User.objects.create_user("other"))
    other("mcp__book__chords_find", fails=True)
    assert send(page, "put", f"/api/mcp/servers/{shown['id']}", **shown | {"url": f"{remote.url}/b"}).status_code == 400
    send(page, "put", f"/api/mcp/servers/{shown['id']}", **shown | {"shared": True})
    assert other("mcp__book__chords_find").startswith("chords_find")
    send(page, "put", f"/api/mcp/servers/{shown['id']}", **shown | {"enabled": False})
    assert "mcp__book__slow" not in registry.tools_of(owner)
    assert "401" in add(page, name="keyless", url=f"{remote.url}/mcp")["problem"]


def test_oauth_signs_in_refreshes_and_signs_out(page, owner, agent, remote):
    shown = add(page, url=f"{remote.url}/mcp", auth="oauth")
    assert "sign in" in shown["problem"]
    address = page.post(f"/api/mcp/servers/{shown['id']}/sign-in", HTTP_HOST="localhost").json()
    back = httpx2.get(address, trust_env=False).headers["Location"].removeprefix("http://localhost")
    page.get(back.replace("state=", "state=x"), HTTP_HOST="localhost")
    assert remote.grants == []
    assert page.get(back, HTTP_HOST="localhost").url == "/settings/servers"
    assert agent("mcp__book__chords_find").startswith("chords_find")
    assert not any(token in grant.sealed for token in remote.tokens for grant in Grant.objects.all())
    remote.tokens.clear()
    agent("mcp__book__chords_find")
    assert remote.grants == ["authorization_code", "refresh_token"]
    page.post(f"/api/mcp/servers/{shown['id']}/sign-out")
    assert "sign in" in page.post(f"/api/mcp/servers/{shown['id']}/test").json()["problem"]


def test_client_credentials_need_the_right_secret(page, owner, agent, remote):
    fields = {"url": f"{remote.url}/mcp", "auth": "credentials", "issuer": remote.url, "client_id": "machine"}
    assert add(page, name="wrong", api_key="guess", **fields)["problem"]
    assert add(page, api_key="hush", **fields)["problem"] == ""
    moved = fields | {"name": "book", "issuer": f"{remote.url}/other"}
    assert send(page, "put", f"/api/mcp/servers/{McpServer.objects.get(name='book').id}", **moved).status_code == 400
    assert (agent("mcp__book__chords_find")[:11], remote.grants) == ("chords_find", ["client_credentials"])


def test_a_member_gets_neither_a_command_nor_a_private_address(page, remote):
    assert "Only the owner" in send(page, "post", "/api/mcp/servers", name="a", command=BOOK).json()["detail"]
    assert "private address" in add(page, url=f"{remote.url}/mcp", api_key="fixed-token")["problem"]
    theirs = McpServer.objects.create(user=User.objects.create_user("other"), name="b", url=remote.url)
    assert page.post(f"/api/mcp/servers/{theirs.id}/test").status_code == 404


def test_a_workspaces_file_is_only_a_proposal(page, owner, workspace):
    text = '{"mcpServers": {\r\n// mine\r\n"my book": {"command": "a b", "env": {"KEY": "${HOME}"},},\r\n"old": {"type": "sse"}}}'
    put(workspace, ".mcp.json", text.encode("utf-16"))
    book, old = page.get("/api/mcp/beside").json()["proposed"]
    assert (book["name"], book["command"], book["variables"]) == ("my-book", "'a b'", "KEY=${HOME}")
    assert ("${HOME}" in book["problem"], "Streamable" in old["problem"]) == (True, True)
    assert not McpServer.objects.exists()
    command = f"python {put(workspace, 'server.py', '')}"
    assert "Move it" in send(page, "post", "/api/mcp/servers", name="a", command=command).json()["detail"]
    assert "not JSON" in send(page, "post", "/api/mcp/parse", text="{").json()["detail"]


@pytest.mark.parametrize("in_json", [False, True])
def test_a_reply_may_be_large_but_not_endless(page, owner, agent, remote, monkeypatch, in_json):
    monkeypatch.setattr(links, "MEGABYTES", 2)
    remote.answers_in_json = in_json
    add(page, url=f"{remote.url}/mcp", api_key="fixed-token")
    assert re.search("over 2 MB|2000000 byte limit", agent("mcp__book__chords_find", dots=3 * 2**20, fails=True))
    assert agent("mcp__book__chords_find", dots=3 * 2**19).startswith("chords_find")
