"""Edits that come on a song's socket."""

import json
from contextlib import suppress

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from tests.band import join
from tests.servers import Server

ADD = [{"op": "add_track"}]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("socket") / "data") as server:
        yield server.sign_up()
    assert "Traceback" not in server.output


@pytest.fixture
def song(server):
    return server.post("/api/projects", title="Shared")["id"]


def answer(feed, body):
    """The result, and the numbers of the hints that came before it."""
    feed.send(body if isinstance(body, bytes) else json.dumps(body).encode())
    numbers = []
    while (message := msgpack.unpackb(feed.recv(10))).get("type") != "answer":
        numbers += [message["number"]] if "number" in message else []
    return message["result"], numbers


def revision(server, song):
    return msgpack.unpackb(server.http.get(f"/api/projects/{song}/changes").content)["number"]


def share(server, song, name, role):
    (member,) = (each for each in server.get("/api/account/members") if each["username"] == name)
    assert server.send("PUT", f"/api/projects/{song}/shares/{member['id']}", json={"role": role}).is_success
    return member


def test_a_result_follows_its_hint_and_a_key_counts_once_whichever_way_it_comes(server, song):
    with server.socket(f"/ws/projects/{song}") as feed:
        result, numbers = answer(feed, {"edits": ADD, "key": "first"})
        assert result["revision"] == numbers[-1] == 2
        assert server.post(f"/api/projects/{song}/edits", edits=ADD, key="first").items() >= result.items()
        second = server.post(f"/api/projects/{song}/edits", edits=ADD, key="second")
        assert answer(feed, {"edits": ADD, "key": "second"})[0].items() <= second.items()
    assert revision(server, song) == 3


def test_what_cannot_be_done_gets_no_result_and_the_socket_goes_on(server, song):
    gone = {"edits": [*ADD, {"op": "remove_track", "track_id": 9}], "key": "k"}
    with server.socket(f"/ws/projects/{song}") as feed:
        for body in (b"\xff", b"{", b"[" * 9999, [], {"edits": ADD}, {"edits": ADD, "key": "\0"}, gone):
            assert answer(feed, body)[0] is None, body
        assert answer(feed, {"edits": ADD, "key": "k"})[0]["revision"] == 2


def test_only_one_who_is_an_editor_now_changes_the_song(server, song):
    friend = join(server, "friend")
    share(server, song, "friend", "viewer")
    with friend.socket(f"/ws/projects/{song}") as feed:
        for role in ("viewer", "editor", "viewer"):
            share(server, song, "friend", role)
            assert bool(answer(feed, {"edits": ADD, "key": role})[0]) == (role == "editor")
        member = share(server, song, "friend", "editor")
        server.send("PUT", f"/api/account/members/{member['id']}", json=member | {"is_active": False})
        with suppress(ConnectionClosed):
            assert answer(feed, {"edits": ADD, "key": "disabled"})[0] is None
    assert revision(server, song) == 2


def test_an_ended_login_changes_nothing(server, song):
    leaver = join(server, "leaver")
    share(server, song, "leaver", "editor")
    with leaver.socket(f"/ws/projects/{song}") as feed, suppress(ConnectionClosed):
        leaver.post("/api/account/logout")
        assert answer(feed, {"edits": ADD, "key": "late"})[0] is None
    assert revision(server, song) == 1
