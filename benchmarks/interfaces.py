"""Each of a song's features through each interface, on a small song, a large one, and one ten times larger."""

import asyncio
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

import click
import mcp
from playwright.sync_api import Browser, WebSocket

from benchmarks.browser import EAR
from benchmarks.common import generated_midi, heading
from tests.browser.chromium import Studio, chromium, new_page, wait_for_sound
from tests.hosts import finished
from tests.model_server import KEY, ModelServer, Say
from tests.qq import Client
from tests.servers import ATRI, Server

TRACKS, SEED = 23, 14
WRITE = {"track_id": 2, "score": "3: C4 E4 G4 B4"}
times: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    times[name].append(time.perf_counter() - began)


def turn(model: ModelServer, title: str) -> None:
    calls = [("project", {"action": "open", "title": title}), ("midi_write", WRITE | {"mode": "append"})]
    model.script += [Say(calls=calls), Say("Done.")]


def api(server: Server, model: ModelServer, midi: Path) -> int:
    with timed("API | Import MIDI"), midi.open("rb") as file:
        id = server.send("POST", "/api/projects/import", files={"file": file}).json()["project"]["id"]
    project = f"/api/projects/{id}"
    with timed("API | Fetch the whole song"):
        server.http.get(f"{project}/changes").raise_for_status()
    with timed("API | Write a bar"):
        server.edit(id, {"op": "write_score", **WRITE})
    with timed("API | Undo it"):
        server.post(f"{project}/undo", key=uuid4().hex)
    with timed("API | Name a version"):
        version = server.post(f"{project}/versions", name="Before")["id"]
    with timed("API | Insert a bar at the start"):
        server.edit(id, {"op": "insert_bars", "bar": 1, "count": 1})
    with timed("API | List the history"):
        server.get(f"{project}/history")
    with timed("API | Restore the version"):
        server.post(f"{project}/versions/{version}/restore", key=uuid4().hex)
    with timed("API | Duplicate"):
        server.post(f"{project}/duplicate", title="Copy")
    for ending in ("mid", "dawproject", "atri", "wav"):
        with timed(f"API | Export .{ending}"):
            finished(server, server.post(f"{project}/exports", ending=ending))
    turn(model, midi.stem)
    bearer = {"Authorization": f"Bearer {server.post('/api/account/tokens', name='Timing')}"}
    with timed("API | A turn that writes a bar"):
        server.http.post("/api/chat", json={"message": "Write a bar", "project": id}, headers=bearer).raise_for_status()
    return id


async def over_mcp(server: Server, midi: Path) -> None:
    began, program = time.perf_counter(), mcp.StdioServerParameters(command=ATRI, args=["mcp"], env=server.environment)
    async with mcp.Client(program) as client:
        await client.list_tools()
        times["MCP | Start, and list the tools"].append(time.perf_counter() - began)
        up = [{"op": "transpose", "semitones": 1}]
        for label, tool, arguments in (
            ("Open", "project", {"action": "open", "title": midi.stem}),
            ("`midi_query`", "midi_query", {}),
            ("`midi_inspect` a track", "midi_inspect", {"track_id": 2}),
            ("`midi_write` a bar", "midi_write", WRITE),
            ("Transpose every track", "midi_batch_edit", {"operations": up, "all_tracks": True}),
            ("Undo that", "project", {"action": "undo"}),
            ("`listen` to four bars", "listen", {"bars": [1, 4]}),
            ("`listen` to it all", "listen", {}),
        ):
            with timed(f"MCP | {label}"):
                result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content


def commands(server: Server, model: ModelServer, midi: Path) -> None:
    turn(model, midi.stem)
    own = midi.with_suffix(".atri")
    for label, words in (
        ("`convert` to .atri", ["convert", midi, own]),
        ("`convert` to .dawproject", ["convert", own, midi.with_suffix(".dawproject")]),
        ("`render` to .flac", ["render", own, "-o", midi.with_suffix(".flac")]),
        ("`chat --print`, writing a bar", ["chat", "--print", "Write a bar"]),
    ):
        with timed(f"Command | {label}"):
            subprocess.run([ATRI, *map(str, words)], env=server.environment, check=True, capture_output=True)


def over_qq(qq: Client, model: ModelServer, midi: Path) -> None:
    turn(model, midi.stem)
    began = time.perf_counter()
    qq.write("Write a bar")
    for label, kind in (("The reply to a turn that writes a bar", "text"), ("Its preview", "record")):
        while (said := qq.read()["message"][-1])["type"] != kind or said["data"].get("text", "Done.") != "Done.":
            pass
        times[f"QQ | {label}"].append(time.perf_counter() - began)


def in_browser(browser: Browser, server: Server, id: int) -> None:
    (page := new_page(browser, server)).add_init_script(EAR)
    page.set_default_timeout(60_000)
    sockets: dict[str, WebSocket] = {}
    page.on("websocket", lambda socket: sockets.update({socket.url.rpartition("/ws/")[2]: socket}))
    with timed("Browser | Open, until sound is ready"):
        with timed("Browser | Open, until the notes show"):
            studio = Studio(page, server, id)
            page.get_by_role("img", name=" notes of ").wait_for()
        wait_for_sound(page)
    feed = sockets[f"projects/{id}"]
    page.keyboard.press("Space")
    heard = page.wait_for_function("() => heard[0] && heard[0] - pressed[0]").json_value()
    times["Browser | Play, until it sounds"].append(heard / 1000)
    page.keyboard.press("Space")
    with (
        timed("Browser | Duplicate a track's clip"),
        feed.expect_event("framereceived", lambda data: b"answer" in data),
    ):
        page.mouse.click(*studio.clip(2, 0, 8))
        studio.press("Control+d")
    page.context.close()


@click.command()
@click.argument("sizes", nargs=-1, type=int)
def main(sizes: tuple[int, ...]) -> None:
    sizes = sizes or (3_000, 30_000, 300_000)
    heading("Wall seconds through each interface")
    with ExitStack() as stack:
        folder, model = Path(stack.enter_context(tempfile.TemporaryDirectory())), stack.enter_context(ModelServer())
        variables = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai"), "OPENAI_MODEL": "scripted"}
        server = stack.enter_context(Server(folder / "data", **variables).sign_up())
        server.send("PATCH", "/api/memory", json={"learns": False})
        (qq := Client(server, stack)).ask(f"/link {server.post('/api/channels/code')}")
        for seed, notes in enumerate((2_000, *sizes), SEED):  # the first loads libraries, and drops out
            midi = generated_midi(folder / f"Song {seed}.mid", notes, TRACKS, seed=seed)
            id = api(server, model, midi)
            asyncio.run(over_mcp(server, midi))
            commands(server, model, midi)
            over_qq(qq, model, midi)
            with chromium() as browser:
                in_browser(browser, server, id)
    print("| Through | Feature |", *(f"{notes:,} notes |" for notes in sizes))
    for name, seconds in times.items():
        print(f"| {name} |", *(f"{each:.{2 if each >= 0.1 else 3}f} |" for each in seconds[1:]))


if __name__ == "__main__":
    main()
