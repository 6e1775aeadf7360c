"""What the agent's tools cost: characters in a request, tokens to read a track, and seconds to listen."""

import json
import statistics
import time
from itertools import count
from uuid import uuid4

from tokenizers import Tokenizer

from apps.music import timeline
from apps.music.formats import read_path
from apps.music.score.reader import read_bars
from apps.music.time import QUARTER
from benchmarks.common import PIECES, heading, scratch_database

TOKENIZER = "openai-community/gpt2"


def request_size() -> None:
    from apps.accounts.models import User
    from apps.agent.models import Chat, Preferences
    from apps.agent.turn import offered, system_for
    from apps.core import registry

    chat = Chat(owner=User.owner())
    tools = [
        {
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
        }
        for tool in offered(chat, registry.TOOLS)
    ]
    size = len(system_for(chat, Preferences.of(chat.owner))) + len(json.dumps(tools))
    print(f"System prompt and {len(tools)} tools: {size:,} characters")


def read_back() -> None:
    tokenizer, sizes = Tokenizer.from_pretrained(TOKENIZER).compile(), []
    for song in (read_path(path)[0] for path in PIECES):
        score = as_json = 0
        for track in song.tracks:
            if len(notes := timeline.read(song, track.id, "notes")):
                listed = [
                    {
                        "pitch": pitch,
                        "start": round(at / QUARTER, 3),
                        "duration": round(length / QUARTER, 3),
                        "velocity": velocity,
                    }
                    for _, at, length, pitch, velocity, _ in notes.tolist()
                ]
                as_json += len(tokenizer.encode(json.dumps(listed, separators=(",", ":"))))
                score += len(tokenizer.encode(read_bars(notes, song.meter, track.is_drums, 10**9)[0]))
        sizes.append((score, as_json))
    scores, lists = zip(*sizes, strict=True)
    worst = max(score / as_json for score, as_json in sizes)
    print(
        f"Score text over compact JSON, {len(sizes)} pieces: {sum(scores) / sum(lists):.1%} of the tokens; at worst {worst:.1%}"
    )


def listening() -> None:
    from apps.accounts.models import User
    from apps.core.registry import run_tool
    from apps.core.tooling import Call
    from apps.projects import creation
    from apps.projects.writing import Author
    from benchmarks.mixing import full_mix

    owner, nudge = User.owner(), count(1)
    state = {"project": creation.create(Author(owner), full_mix()).id}

    def use(tool: str, **arguments: object) -> float:
        start = time.perf_counter()
        text, is_error = run_tool(Call(owner, "benchmark", uuid4().hex, "", state), tool, json.dumps(arguments))
        if is_error:
            raise RuntimeError(text)
        return time.perf_counter() - start

    def after_changing(ids: list[int]) -> float:
        use(
            "midi_batch_edit",
            selection={"track_ids": ids},
            operations=[{"op": "velocity_humanize", "amount": 3, "seed": next(nudge)}],
        )
        return use("listen")

    first = use("listen")
    whole = statistics.median(after_changing(list(range(1, 17))) for _ in range(3))
    edited = statistics.median(after_changing([id]) for id in (3, 7, 12))
    print(
        f"listen, 3 minutes and 16 tracks: {whole:.2f} s; after a one-track edit {edited:.2f} s; first in a process {first:.2f} s"
    )


if __name__ == "__main__":
    heading("The agent's budgets")
    with scratch_database():
        request_size()
        read_back()
        listening()
