"""The `atri` command, as people and programs run it."""

import asyncio
import os
import signal
import socket
import subprocess
import threading
from contextlib import asynccontextmanager

import mcp
import mido
import msgpack
import numpy as np
import pytest
import soundfile
from websockets.exceptions import InvalidStatus

from apps.music.formats import read_path
from apps.music.records import Sampler
from apps.playback.sheets import sheet_of
from audio_host.engine import Engine
from audio_host.planner import Taps
from audio_host.sheet import NOTE
from tests.audio.sound import during, pitch, write_bank
from tests.model_server import KEY, Say
from tests.servers import ATRI, Server, environment, send_json, until
from tests.shared import shared_files
from tests.songs import notes_of, song_with, write_song


def atri(folder, *arguments):
    return subprocess.run(
        [ATRI, *map(str, arguments)], env=environment(folder / "data"), cwd=folder, capture_output=True, text=True
    )


@pytest.fixture
def midi(tmp_path):
    (tmp_path / "in.mid").write_bytes(write_song("in.mid", song_with("1: A4/2 C5", instrument=Sampler(program=73)))[0])
    return tmp_path / "in.mid"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "data") as server:
        yield server.sign_up()


def receive(link, **wanted):
    while not wanted.items() <= (message := msgpack.unpackb(link.recv(90))).items():
        pass
    return message


def is_alive(id):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(id)], capture_output=True, text=True).stdout.strip()[
        :1
    ] not in ("", "Z")


def test_render_and_convert_need_no_database(tmp_path, midi):
    assert atri(tmp_path, "render", midi, "-o", "mix.wav", "--stems").returncode == 0
    assert sorted(path.name for path in tmp_path.glob("*.wav")) == [
        "mix-01-Track 1.wav",
        "mix-02-Reverb.wav",
        "mix.wav",
    ]
    mix, *stems = (soundfile.read(path)[0] for path in sorted(tmp_path.glob("*.wav"), reverse=True))
    assert np.abs(mix - sum(stems)).max() < 1e-5 < 0.01 < mix.max()
    atri(
        tmp_path,
        "render",
        midi,
        "-o",
        "dry.wav",
        "--dry",
        "--rate",
        96_000,
        "--threads",
        1,
        "--soundfont",
        write_bank(tmp_path / "b.sf2"),
    )
    assert (soundfile.info(tmp_path / "dry.wav").subtype, soundfile.info(tmp_path / "dry.wav").samplerate) == (
        "FLOAT",
        96_000,
    )
    assert [
        round(pitch(during(soundfile.read(tmp_path / "dry.wav")[0][::2], at, at + 0.8)), 2) for at in (0.1, 1.1)
    ] == [69, 72]
    assert atri(tmp_path, "convert", midi, "out.mid").returncode == 0
    assert notes_of(read_path(tmp_path / "out.mid")[0]) == notes_of(read_path(midi)[0])
    assert not list(tmp_path.rglob("*.sqlite3"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["render", "in.mid", "-o", "x.pdf"], "x.pdf"),
        (["render", "in.mid", "-o", "x.wav", "--soundfont", "in.mid"], "in.mid cannot be used"),
        (["convert", "in.mid", "in.mid/x.mid"], "in.mid"),
    ],
)
def test_a_command_that_fails_says_why_and_leaves_nothing(tmp_path, midi, arguments, message):
    result = atri(tmp_path, *arguments)
    assert (result.returncode, message in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["in.mid"]


@pytest.mark.parametrize("path", shared_files("midi/pieces/*/*.mid"))
def test_every_piece_plays_each_part_on_the_instrument_that_its_file_asks_for(path):
    programs, asked = [0] * 16, set()
    for message in mido.MidiFile(path, clip=True).merged_track:
        if message.type == "program_change":
            programs[message.channel] = message.program
        elif message.type == "note_on" and message.velocity:
            asked.add((message.channel == 9, programs[message.channel], message.note))
    sheet = sheet_of(read_path(path)[0], dry=True)
    notes = np.frombuffer(b"".join(strip.notes for strip in sheet.strips.values()), NOTE)
    assert {(patch >= 128 * 128, patch % 128, key) for key, patch in notes[["key", "patch"]].tolist()} == asked
    engine, loudest = Engine(sheet, 22_050, taps=Taps(post=[id for id in sheet.strips if id > 0])), 0
    for _ in range(engine.end // 64_000 + 1):
        engine.run(1000)
        loudest = np.maximum(loudest, engine.peaks)
    assert loudest.min() > 1e-3


def test_a_taken_port_and_a_taken_folder_get_plain_messages(tmp_path, server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = atri(tmp_path, "--port", port := taken.getsockname()[1], "--no-browser")
    assert (result.returncode, result.stderr.strip()) == (
        1,
        f"Error: Port {port} cannot be used (Address already in use). Choose another, as in: atri --port {port + 1}",
    )
    assert "already running" in atri(server.folder.parent, "--port", 0, "--no-browser").stderr


def test_the_server_keeps_its_secrets_private_and_its_sockets_to_its_own_pages(server):
    assert server.get("/health") == {"status": "ok"}
    assert server.http.get("/api/docs").is_success
    assert {(server.folder / name).stat().st_mode & 0o077 for name in ("server.json", "secret.key")} == {0}
    for path, origin in (("/ws/projects/1", "http://127.0.0.1:1"), ("/ws/projects/999", None), ("/ws/host", None)):
        with pytest.raises(InvalidStatus, match="403"), server.socket(path, origin):
            pass


def test_audio_flows_only_on_credit_and_comes_back_when_the_host_is_killed(server):
    with server.socket("/ws/projects/1/audio") as link:
        for epoch in (1, 2):
            receive(link, type="host", state="ready")
            send_json(link, type="start", epoch=epoch, tick=16 * 4 * 13_440, playing=True, credit=2048)
            send_json(link, type="credit", epoch=epoch - 1, frames=4096)
            blocks = [receive(link, type="audio", epoch=epoch)]
            send_json(link, type="credit", epoch=epoch, frames=8192)
            blocks += [receive(link, type="audio", epoch=epoch) for _ in range(2)]
            assert sum(len(block["audio"]) for block in blocks) == 8 * (2048 + 8192)
            assert np.frombuffer(b"".join(block["audio"] for block in blocks), np.float32).max() > 0.05
            assert blocks[-1]["ticks"][0] == blocks[-2]["ticks"][1] > 16 * 4 * 13_440
            with pytest.raises(TimeoutError):
                link.recv(0.3)
            os.kill(*server.host_ids(), signal.SIGKILL)
            receive(link, type="host", state="absent")


def test_a_song_too_large_for_one_socket_message_plays_and_is_followed(server):
    id = server.post("/api/projects", title="Large")["id"]
    with server.socket(f"/ws/projects/{id}") as feed:
        server.edit(id, {"op": "add_track"}, {"op": "write_score", "track_id": 1, "score": "1-1200: C4/64x64"})
        assert receive(feed, number=2) == {"number": 2}
    with server.socket(f"/ws/projects/{id}/audio") as link:
        receive(link, type="host", state="ready")


@asynccontextmanager
async def mcp_client(folder):
    async with mcp.Client(
        mcp.StdioServerParameters(command=ATRI, args=["mcp"], env=environment(folder), cwd=folder.parent)
    ) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.content[0].text

        yield client, call


def test_mcp_works_on_an_empty_folder_and_then_through_a_server_that_starts_later(tmp_path):
    async def session():
        async with mcp_client(tmp_path / "data") as (client, call):
            assert {tool.name for tool in (await client.list_tools()).tools} >= {
                "project",
                "track",
                "midi_write",
                "midi_query",
            }
            await call("project", action="create", title="From MCP")
            await call("track", action="add", instrument="cello")
            assert (await client.call_tool("midi_write", {"track_id": 1, "score": "1: H4"})).is_error
            with Server(tmp_path / "data").sign_up() as server, server.socket("/ws/projects/1") as feed:
                number = receive(feed)["number"]
                await call("midi_write", track_id=1, score="1: C3 G3")
                assert "patch" in receive(feed, number=number + 1)
                await call("project", action="export", path="here.mid")
                # A process that goes straight to the database is noticed too.
                script = "from apps.core.registry import *; from apps.accounts.models import User\n"
                script += "run_tool(Call(User.owner(), 'x', 'k', '', {'project': 1}), 'track', '{\"action\": \"add\"}')"
                command = [
                    ATRI.removesuffix("atri") + "python",
                    "-c",
                    f"import atri_site.database as d; d.prepare()\n{script}",
                ]
                subprocess.run(command, env=server.environment, check=True)
                receive(feed, number=number + 2)
            assert "Track 2" in await call("midi_query")

    asyncio.run(session())
    assert len(notes_of(read_path(tmp_path / "here.mid")[0])) == 2


def test_a_killed_server_takes_its_host_along_and_its_turn_resumes_and_can_be_undone(tmp_path, model):
    model.script += [
        Say(calls=[("track", {"action": "add"})]),
        Say("Cut off by the crash", gate=threading.Event()),
        Say("Done."),
    ]
    with Server(
        tmp_path / "data", ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url("anthropic"), ATRI_LEASE_SECONDS="2"
    ).sign_up() as server:
        tracks = len(server.get("/api/projects/1")["tracks"])
        server.post(f"/api/chats/{server.post('/api/chats')}/messages", text="Add a track", key="k")
        until(lambda: len(model.requests) == 2)
        [host] = server.host_ids()
        server.kill()
        until(lambda: not is_alive(host))
        server.start()
        until(lambda: server.get("/api/chats/1")["status"] == "done", 40)
        assert [message["text"] for message in server.get("/api/chats/1")["messages"]] == ["Add a track", "", "Done."]
        assert len(server.get("/api/projects/1")["tracks"]) == tracks + 1
        server.post("/api/projects/1/undo", key="u")
        assert len(server.get("/api/projects/1")["tracks"]) == tracks
        [host] = server.host_ids()
        assert server.stop() == 0
    assert not is_alive(host)
    assert server.output.splitlines()[1:] == ["ATRI has stopped."]
    assert not (tmp_path / "data/server.json").exists()
