"""A class at work: 200 sockets, 50 people who edit once a second, 20 streaming agents and 8 songs playing."""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import click
import msgpack
import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.connection import broadcast

from benchmarks.common import heading, use_of, with_children
from tests.cluster import Cluster
from tests.model_server import KEY, ModelServer, Say
from tests.servers import Server

PEOPLE, SONGS, AGENTS, PLAYING, TOKENS_PER_SECOND, REPLY_SECONDS = 50, 10, 20, 8, 50, 20
RATE, WINDOW, SETTLING = 48_000, 24_576, 10  # the window is a page's widest
CSRF = "c" * 32
Parts = Callable[[], dict[str, list[int]]]  # the ids of their processes
SET_UP = f"""
from atri_site import database; database.prepare()
import json, sys
from django.test import Client
from apps.accounts.models import User
from apps.agent.models import Model
from apps.projects import creation, demo, writing
people = [User.objects.create_user(f"member{{n}}", welcomed=True) for n in range({PEOPLE})]
songs = [creation.create(writing.Author(people[n]), demo.demo_song()) for n in range({SONGS})]
(model,) = Model.offered_to(User(is_superuser=True))
model.window, model.provider.shared = int(sys.argv[1]), True; model.provider.save(); model.save()
found = []
for n, user in enumerate(people):
    if n >= {SONGS}: songs[n % {SONGS}].shares.create(user=user, role="editor")
    (client := Client()).force_login(user)
    found.append([client.cookies["atri_session"].value, songs[n % {SONGS}].id])
print(json.dumps(found))
"""


@dataclass
class Tally:
    sent: dict[tuple[int, int], tuple[float, object]] = field(default_factory=dict)  # by song and revision
    heard: dict[object, array[float]] = field(default_factory=dict)  # by person: a revision, its time, and so on
    errors: Counter[str] = field(default_factory=Counter)
    letters: int = 0
    frames: int = 0


class Person:
    """Speaks HTTP by hand, as a client library would take a good part of the two cores for itself."""

    def __init__(self, server: Server, session: str, song: int, tally: Tally) -> None:
        self.server, self.song, self.tally = server, song, tally
        self.cookie = f"atri_session={session}; atri_csrf={CSRF}"
        self.feed: ClientConnection | None = None
        self.results = asyncio.Queue[Any]()

    async def post(self, path: str, **body: Any) -> Any:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        content = json.dumps(body)
        head = f"Host: 127.0.0.1\r\nCookie: {self.cookie}\r\nX-CSRFToken: {CSRF}\r\nContent-Length: {len(content)}"
        writer.write(f"POST {path} HTTP/1.0\r\n{head}\r\n\r\n{content}".encode())
        answer, _, text = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        if not answer.split()[1].startswith(b"2"):
            self.tally.errors[text.decode()] += 1
            return None
        return text and json.loads(text)

    def socket(self, path: str) -> connect:
        options: Any = {"additional_headers": {"Cookie": self.cookie}, "origin": self.server.url, "proxy": None}
        return connect(self.server.url.replace("http", "ws") + path, open_timeout=60, compression=None, **options)

    async def listen(self, path: str, heard: array[float] | None = None) -> None:
        async with self.socket(path) as socket:
            self.feed = self.feed if heard is None else socket
            async for data in socket:
                if heard is not None and "number" in (message := msgpack.unpackb(data)):
                    heard.extend((message["number"], time.perf_counter()))
                elif heard is not None and "result" in message:
                    self.results.put_nowait(message["result"])
        self.tally.errors["a socket closed"] += 1

    async def edit(self, number: int) -> None:
        """On the song's socket, as the Studio does."""
        due = time.perf_counter() + number / PEOPLE
        while self.feed:
            await asyncio.sleep((due := due + 1) - time.perf_counter())
            note = {"start": random.randrange(512) * 3360, "length": 3360, "pitch": random.randrange(36, 84)}
            span = note["start"], note["start"] + 3360  # so that the song does not grow ever denser
            edits = [{"op": "add_notes", "track_id": 1, "notes": [note], "replace": span}]
            await self.feed.send(json.dumps({"edits": edits, "key": uuid4().hex}).encode())
            if not (done := await self.results.get()):
                self.tally.errors["an edit was not taken"] += 1
            elif done["step_id"]:
                self.tally.sent[self.song, done["revision"]] = due, self  # from when it was due, so waiting counts

    async def chat(self, streams: bool) -> None:
        chat = await self.post("/api/chats", project=self.song)
        async with self.socket(f"/ws/chats/{chat}") as socket:
            await asyncio.sleep(random.uniform(0, SETTLING / 2))
            while streams:
                await self.post(f"/api/chats/{chat}/messages", text="Tell me about this song", key=uuid4().hex)
                status = None
                while status in (None, "active"):
                    message = msgpack.unpackb(await socket.recv())
                    self.tally.letters += sum(
                        len(each["words"]) for each in message.get("pieces", ()) if "number" not in message
                    )
                    status = message.get("update", {}).get("status")
                self.tally.errors.update([f"a run {status}"] * (status != "done"))
            await socket.wait_closed()

    async def play(self) -> None:
        """Gives credit as a sound card would use it up. A gap is time in which it had nothing to play."""
        async with self.socket(f"/ws/projects/{self.song}/audio") as socket:
            while msgpack.unpackb(await socket.recv()).get("state") != "ready":
                pass
            await socket.send(json.dumps({"type": "loop", "range": [0, 128 * 13_440]}))
            await socket.send(json.dumps({"type": "start", "epoch": 1, "tick": 0, "playing": True, "credit": WINDOW}))
            lasts, frames = 0.0, 0
            async for data in socket:
                if (message := msgpack.unpackb(data))["type"] == "host":
                    self.tally.errors["a host was lost"] += 1
                elif message["type"] == "audio":
                    now, more = time.perf_counter(), len(message["audio"]) // 8
                    self.tally.errors.update(["a gap in the sound"] * (frames > WINDOW and now > lasts))
                    self.tally.frames, frames, lasts = (
                        self.tally.frames + more,
                        frames + more,
                        max(lasts, now) + more / RATE,
                    )
                    credit = json.dumps({"type": "credit", "epoch": 1, "frames": more})
                    asyncio.get_running_loop().call_later(lasts - now, broadcast, [socket], credit)


def answer(body: Any) -> Say:
    """Of differing lengths, so that the agents do not all begin their turns together."""
    seconds = random.uniform(1, 2 * REPLY_SECONDS - 1)
    return Say("a word " * round(TOKENS_PER_SECOND * seconds), pause=1 / TOKENS_PER_SECOND)


async def drive(servers: list[Server], parts: Parts, seconds: int, share: float, window: int) -> None:
    set_up = [sys.executable, "-c", SET_UP, str(window)]
    made = subprocess.run(set_up, env=servers[0].environment, check=True, capture_output=True)
    tally = Tally()
    people = [
        Person(servers[n // SONGS % len(servers)], *each, tally) for n, each in enumerate(json.loads(made.stdout))
    ]
    work = [person.play() for person in people[: round(PLAYING * share)]]
    tasks = list(map(asyncio.create_task, work))
    while not tally.frames and work:  # a host may have to compile first
        await asyncio.sleep(0.1)
    for person in people:
        song, heard = f"/ws/projects/{person.song}", tally.heard.setdefault(person, array("d"))
        tasks += map(asyncio.create_task, [person.listen(song, heard), person.listen(song), person.listen("/ws/me")])
        while not heard and not tasks[-3].done():
            await asyncio.sleep(0.01)
    tasks += [asyncio.create_task(person.chat(n < AGENTS * share)) for n, person in enumerate(people)]
    await asyncio.sleep(SETTLING / 2)
    tasks += [asyncio.create_task(person.edit(n)) for n, person in enumerate(people[: round(PEOPLE * share)])]
    await asyncio.sleep(SETTLING)
    tally.errors.pop("a gap in the sound", None)

    def use_now() -> dict[str, np.ndarray]:
        """PostgreSQL's processes come and go. Counting the pages of all at once would take a core for a moment."""
        return use_of(parts() | {"this benchmark": [os.getpid()]}, pause=0.02)

    uses = [await asyncio.to_thread(use_now)]
    began, letters, frames = time.perf_counter(), tally.letters, tally.frames
    for tenth in range(1, 11):
        await asyncio.sleep(began + seconds * tenth / 10 - time.perf_counter())
        uses.append(await asyncio.to_thread(use_now))
    tally.errors.update(repr(task.exception()) for task in tasks if task.done())
    letters, frames, sent = tally.letters - letters, tally.frames - frames, dict(tally.sent)
    await asyncio.sleep(2)
    for task in tasks:
        task.cancel()
    delays = []
    for person in people:
        numbers, times = np.reshape(tally.heard[person], (-1, 2)).T
        for (song, revision), (due, author) in sent.items():
            if song == person.song and author is not person and due > began - 1:
                at = np.searchsorted(np.maximum.accumulate(numbers), revision)
                delays.append(times[at] - due if at < len(times) else np.inf)
    edits = len([due for due, _ in sent.values() if due > began])
    p50, p95 = np.percentile(delays or [np.inf], [50, 95], method="higher") * 1000
    print(
        f"    an edit reaches a collaborator in {p50:.0f} ms, p95 {p95:.0f} ms; errors: {dict(+tally.errors) or 'none'}"
    )
    tokens, sound = letters / len("a word ") / seconds, frames / RATE / seconds
    print(f"    each second: {edits / seconds:.1f} edits on time, {tokens:.0f} tokens, {sound:.2f} s of sound")
    for name in uses[0]:
        memory = " ".join(f"{use[name][1]:.0f}" for use in uses)
        print(f"    {name}: {(uses[-1][name][0] - uses[0][name][0]) / seconds:.2f} cores; MB by tenth: {memory}")


@contextmanager
def small(folder: Path, variables: dict[str, str]) -> Iterator[tuple[list[Server], Parts]]:
    with Server(folder, **variables).sign_up() as server:
        yield [server], lambda: {"server": [server.process.pid], "host": server.host_ids()}


@contextmanager
def large(folder: Path, variables: dict[str, str]) -> Iterator[tuple[list[Server], Parts]]:
    folder.mkdir()
    with Cluster(folder, **variables) as cluster:
        own = {"servers": cluster.servers, "workers": cluster.workers, "hosts": cluster.hosts, "Redis": [cluster.redis]}
        ids = {name: [part.process.pid for part in parts] for name, parts in own.items()}
        ids["PostgreSQL"] = [int((cluster.postgres.folder / "db/postmaster.pid").read_text().split()[0])]
        yield cluster.servers, lambda: {name: with_children(each) for name, each in ids.items()}


SIZES = {"small": small, "large": large}


@click.command()
@click.option("--seconds", default=600, show_default=True)
@click.option("--size", "sizes", multiple=True, default=list(SIZES), type=click.Choice(SIZES))
@click.option("--share", default=1.0, type=click.FloatRange(0.02, 1), help="Of the editors, agents and songs playing.")
@click.option(
    "--window", default=128_000, show_default=True, help="Of the model, in tokens. It bounds a chat's history."
)
def main(seconds: int, sizes: list[str], share: float, window: int) -> None:
    heading(f"Load, {share:.0%} for {seconds} s")
    with tempfile.TemporaryDirectory() as name, ModelServer() as model:
        model.decide, model.requests = answer, deque(maxlen=1)
        variables = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai")}
        for size in sizes:
            print(f"  {size} size")
            with SIZES[size](Path(name) / size, variables) as (servers, parts):
                asyncio.run(drive(servers, parts, seconds, share, window))


if __name__ == "__main__":
    main()
