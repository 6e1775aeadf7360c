"""Editing, querying and importing, through the tools and the write path, committed to SQLite or to DATABASE_URL."""

import json
from itertools import count
from pathlib import Path
from uuid import uuid4

from benchmarks.common import cpu, generated_midi, heading, scratch_database, wall


def measure(folder: Path, notes: int, tracks: int) -> None:
    from apps.accounts.models import User
    from apps.core.registry import run_tool
    from apps.core.tooling import Call
    from apps.music import timeline
    from apps.music.edits.notes import AddNotes, MoveNotes, NewNote
    from apps.projects import store
    from apps.projects.models import Project
    from apps.projects.writing import Author, commit

    owner, state, turn = User.owner(), {}, count()

    def use(tool: str, **arguments: object) -> None:
        text, is_error = run_tool(
            Call(owner, "benchmark", uuid4().hex, "", state, folder=folder), tool, json.dumps(arguments)
        )
        if is_error:
            raise RuntimeError(text)

    path = generated_midi(folder / "song.mid", notes, tracks)
    importing = wall(lambda: use("project", action="import", path=str(path)))
    project = Project.objects.open(owner, state["project"])
    rows = timeline.read(store.load(project)[0], 3, "notes")

    def next_note() -> tuple[int, int]:
        return rows[next(turn) * 7919 % len(rows)][["id", "start"]].tolist()

    edits = {
        "move a note": lambda: commit(
            project, Author(owner), [MoveNotes(track_id=3, ids=[next_note()[0]], semitones=1)]
        ),
        "add a note": lambda: commit(
            project, Author(owner), [AddNotes(track_id=3, notes=[NewNote(start=next_note()[1], length=9, pitch=60)])]
        ),
        "midi_write a note": lambda: use(
            "midi_write", track_id=3, score=f"{1 + next_note()[1] // 53_760}: C4/16", mode="append"
        ),
        "midi_query": lambda: use("midi_query"),
    }
    times = ", ".join(f"{name} {1000 * cpu(work, 41):.1f}" for name, work in edits.items())
    print(f"{notes:,} notes on {tracks} tracks: import {importing:.2f} s wall; CPU ms: {times}")


def main() -> None:
    heading("Storage")
    with scratch_database() as folder:
        for notes, tracks in ((1000, 16), (100_000, 16), (100_000, 64), (1_000_000, 64)):
            measure(folder, notes, tracks)


if __name__ == "__main__":
    main()
