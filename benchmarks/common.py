"""What the benchmarks share."""

import os
import platform
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import mido
import numpy as np
import psutil

from audio_host.soundfont.file import FACTORY

SHARED = Path(__file__).resolve().parents[2] / "shared"
DENSE = SHARED / "data/dense.mid"
PIECES = sorted((SHARED / "data/midi/pieces").rglob("*.mid"))
BANKS = {"FluidR3_GM": Path("/usr/share/sounds/sf2/FluidR3_GM.sf2"), "factory": FACTORY}


def heading(title: str) -> None:
    """With the machine's pace just then, which on a shared one can halve."""
    pace = 1000 * wall(lambda: sum(number * number for number in range(10**6)), 9)
    print(f"\n{title} (Python {platform.python_version()}, {platform.machine()}, pace {pace:.0f} ms)")


@contextmanager
def scratch_database() -> Iterator[Path]:
    """Sets Django up on a data folder that goes afterwards."""
    with tempfile.TemporaryDirectory() as name:
        os.environ["ATRI_DATA_DIR"] = name
        from atri_site import database

        database.prepare()
        yield Path(name)


def cpu(work: Callable[[], object], runs: int = 3) -> float:
    """The median CPU seconds of this process, all threads."""
    return _median(work, runs, time.process_time)


def wall(work: Callable[[], object], runs: int = 3) -> float:
    return _median(work, runs, time.perf_counter)


def child_cpu(command: Sequence[object], runs: int = 3) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    return _median(lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True), runs, used)


def _median(work: Callable[[], object], runs: int, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def fluidsynth(midi: Path, bank: Path, output: Path, *settings: str) -> list[object]:
    options = [word for setting in ("synth.polyphony=1024", *settings) for word in ("-o", setting)]
    return [
        "fluidsynth",
        "-ni",
        "-q",
        "-R",
        "0",
        "-C",
        "0",
        "-r",
        "48000",
        "-O",
        "float",
        *options,
        "-F",
        output,
        bank,
        midi,
    ]


def generated_midi(path: Path, notes: int, tracks: int = 16, quarters: int | None = None, seed: int = 0) -> Path:
    """Random notes, by default four to a quarter on each track. Past 15 tracks it uses more ports."""
    random, file = np.random.default_rng(seed), mido.MidiFile(ticks_per_beat=480)
    each = -(-notes // tracks)
    for number in range(tracks):
        port, channel = divmod(number, 16)
        starts = np.sort(random.integers(0, 480 * (quarters or each // 4), each))
        keys, velocities = random.integers(36, 90, each), random.integers(50, 120, each)
        ends = starts + random.choice([100, 220, 460, 900], each)
        timed = sorted([*zip(starts, velocities, keys, strict=True), *zip(ends, 0 * ends, keys, strict=True)])
        track, now = file.add_track(), 0
        track += [
            mido.MetaMessage("midi_port", port=port),
            mido.Message("program_change", channel=channel, program=int(random.integers(96))),
        ]
        for tick, velocity, key in np.array(timed).tolist():
            track.append(
                mido.Message("note_on", skip_checks=True, channel=channel, note=key, velocity=velocity, time=tick - now)
            )
            now = tick
    file.save(path)
    return path


def peak_megabytes() -> float:
    """getrusage would count the parent's."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def with_children(ids: list[int]) -> list[int]:
    return [*ids, *(child.pid for id in ids for child in psutil.Process(id).children(recursive=True))]


def use_of(parts: dict[str, list[int]], pause: float = 0) -> dict[str, np.ndarray]:
    """CPU seconds, and resident MB with shared pages divided among their users."""
    found = {name: np.zeros(2) for name in parts}
    for name, ids in parts.items():
        for id in ids:
            with suppress(psutil.Error):
                process = psutil.Process(id)
                found[name] += sum(process.cpu_times()[:4]), process.memory_full_info().pss / 1e6
            time.sleep(pause)
    return found
