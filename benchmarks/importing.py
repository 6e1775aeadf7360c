"""Importing a MIDI file into a stored project, each in a fresh process."""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.common import generated_midi, heading, peak_megabytes, scratch_database


def measure(path: Path) -> str:
    with scratch_database():
        from apps.accounts.models import User
        from apps.music import formats
        from apps.projects import catalog, creation
        from apps.projects.writing import Author

        catalog.effects()
        before, began = peak_megabytes(), time.perf_counter()
        with formats.opened(path) as songs:
            creation.bring_in(Author(User.owner()), songs)
        return f"{time.perf_counter() - began:.2f} s, {peak_megabytes() - before:.0f} MB more"


def main() -> None:
    from apps.music import formats

    heading("Import")
    with tempfile.TemporaryDirectory() as name:
        for notes in (100_000, 1_000_000):
            midi = generated_midi(Path(name) / "song.mid", notes, 64)
            song = formats.read_path(midi)[0]
            for ending in (".mid", ".dawproject", ".atri"):
                if ending != ".mid":
                    with midi.with_suffix(ending).open("wb") as file:
                        formats.WRITERS[ending](file, song)
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                    print(f"{notes:,} notes from {ending}: {pool.submit(measure, midi.with_suffix(ending)).result()}")


if __name__ == "__main__":
    main()
