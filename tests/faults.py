"""People and an agent who keep working on one song while things break, and the reckoning afterwards."""

import itertools
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

import httpx2
import msgpack
from websockets.exceptions import WebSocketException

from apps.music.patch import Patch
from apps.music.replay import replay
from apps.music.song import Song
from apps.music.time import QUARTER
from tests.browser.chromium import record
from tests.model_server import KEY, Say
from tests.servers import Server, until
from tests.songs import notes_of

PATIENCE = 120


def agent_on(model):
    """Scripts a model that adds two notes in each turn. Returns the variables that give it to a server."""

    def decide(body):
        note = "midi_write", {"track_id": 2, "score": f"{next(bars)}: G2", "mode": "append"}
        done = sum(message["role"] == "assistant" for message in body["messages"])
        return Say("One more note for the bass.", [note], pause=0.01) if done < 2 else Say("Done.")

    bars, model.decide = itertools.cycle(range(1, 900)), decide
    return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai"), "ATRI_LEASE_SECONDS": "2"}


class OnSmallDisk(Server):
    """Its data folder is a file system of its own, which only it has mounted."""

    def command(self):
        self.folder.mkdir(exist_ok=True)
        mount = 'mount -t tmpfs -o size=64m small "$ATRI_DATA_DIR" && exec "$@"'
        return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh", *super().command()]

    @property
    def ballast(self):
        return Path(f"/proc/{self.process.pid}/root{self.folder}/ballast")

    def fill(self):
        with suppress(OSError), self.ballast.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(2**16))


class Shortcut(ExitStack):
    """The Studio's first try at an edit, on the song's socket. With no server, it is a program that only posts."""

    feed = None

    def __init__(self, server, song):
        super().__init__()
        self.server, self.song = server, song

    def take(self, body):
        if not self.server:
            return None
        try:
            self.feed = self.feed or self.enter_context(self.server.socket(f"/ws/projects/{self.song}"))
            self.feed.send(json.dumps(body).encode())
            while (message := msgpack.unpackb(self.feed.recv(2))).get("type") != "answer":
                pass
            return message["result"]
        except OSError, WebSocketException:
            self.feed = self.close()
            return None


class Rehearsal:
    def __init__(self, servers):
        self.servers, self.over = servers, threading.Event()
        self.id = servers[0].post("/api/projects", title="Tough")["id"]
        first = {"op": "add_notes", "track_id": 1, "notes": [{"start": 0, "length": QUARTER, "pitch": 60}]}
        self.base = servers[0].edit(self.id, {"op": "add_track", "name": "Keys"}, {"op": "add_track"}, first)[
            "revision"
        ]
        self.ticks, self.acknowledged, self.chats, self.postponed = itertools.count(1), [0], [], 0
        self.by_socket = []

    def insist(self, method, path, **body):
        """As a page does: the same request again, to any server, until it is answered."""
        deadline = time.monotonic() + PATIENCE
        for server in itertools.cycle(self.servers[:: 1 if next(self.ticks) % 2 else -1]):
            with suppress(httpx2.TransportError):
                if (response := server.send(method, path, json=body or None)).status_code != 503:
                    assert response.is_success, f"{path}: {response.status_code} {response.text}"
                    return response.content and response.json()
                self.postponed += 1
            assert time.monotonic() < deadline, f"{path} was never answered."
            time.sleep(0.1)

    def _edit(self, shortcut):
        with shortcut:
            while not self.over.wait(0.1):
                note = {"start": next(self.ticks) * 420, "length": 420, "pitch": 60}
                body = {"edits": [{"op": "add_notes", "track_id": 1, "notes": [note]}], "key": uuid4().hex}
                if shortcut.take(body):
                    self.by_socket.append(note["start"])
                else:
                    self.insist("POST", f"/api/projects/{self.id}/edits", **body)
                self.acknowledged.append(note["start"])

    def _converse(self):
        while not self.over.is_set():
            chat = self.insist("POST", "/api/chats", project=self.id)
            self.insist("POST", f"/api/chats/{chat}/messages", text="Go", key="go")
            deadline = time.monotonic() + PATIENCE
            while (read := self.insist("GET", f"/api/chats/{chat}"))["status"] == "active":
                assert time.monotonic() < deadline, f"The run of chat {chat} hangs."
                time.sleep(0.2)
            self.chats.append(read)

    def __enter__(self):
        self.pool, ways = ThreadPoolExecutor(4), (self.servers[0], self.servers[-1], None)
        self.workers = [self.pool.submit(self._edit, Shortcut(server, self.id)) for server in ways]
        self.workers.append(self.pool.submit(self._converse))
        return self

    def goes_on(self, with_agent=True):
        """Waits for another edit, and another turn, to get through."""
        edits, chats = len(self.acknowledged), len(self.chats)

        def has_moved():
            for worker in self.workers:
                assert not worker.done(), worker.exception()
            return len(self.acknowledged) > edits and len(self.chats) >= chats + with_agent

        until(has_moved, PATIENCE)

    def __exit__(self, *details):
        self.over.set()
        self.pool.shutdown()
        for worker in self.workers:
            worker.result()

    def reckon(self):
        """Each acknowledged edit and each of the agent's is there once, and each run has ended where it can be seen."""
        whole = msgpack.unpackb(self.servers[0].http.get(f"/api/projects/{self.id}/changes").content)
        replay(song := Song(), map(Patch.unpack, whole["patches"]))
        assert [start * QUARTER for start, *_ in notes_of(song)] == sorted(self.acknowledged)
        written = sum(
            not call["is_error"] for chat in self.chats for each in chat["messages"] for call in each["calls"]
        )
        assert written and self.by_socket
        assert whole["number"] == self.base + len(self.acknowledged) - 1 + written
        for chat in self.chats:
            assert chat["status"] == "done" or (chat["status"], chat["messages"][-1]["role"]) == ("failed", "notice")
        done = sum(chat["status"] == "done" for chat in self.chats)
        edits = f"{len(self.acknowledged) - 1} edits ({len(self.by_socket)} on a socket)"
        return f"{edits} and {written} of the agent's, each there once; {done} of {len(self.chats)} runs done"

    def check_page(self, page):
        """The Studio, never reloaded, shows every note and has its sound back."""
        page.get_by_role("img", name=f"{len(self.acknowledged)} notes of Keys", exact=True).wait_for(timeout=30_000)
        time.sleep(7)  # in which a host that has gone is still taken to be there
        page.get_by_role("img", name="The sound engine is ready").wait_for(timeout=120_000)
        assert record(page, lambda: page.keyboard.press("Space"), 0.2).max() > 0.005
        outages = ("cannot store anything", "cannot be reached")  # which the page shows while they last
        page.errors[:] = [error for error in page.errors if not any(words in error for words in outages)]
