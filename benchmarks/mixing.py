"""Effects against pedalboard's, and a whole mix with effects."""

import multiprocessing
import tempfile
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pedalboard

from apps.music.edits.bars import DuplicateBars
from apps.music.edits.mixing import AddDevice
from apps.music.edits.notes import WriteScore
from apps.music.formats import read_path
from apps.music.song import Song
from apps.playback.options import Options
from apps.playback.renders import render_to
from audio_host.cache import Cache
from audio_host.engine import Engine
from audio_host.library import Library
from audio_host.sheet import Clock, Insert, Sheet, Strip
from benchmarks.common import DENSE, cpu, heading, peak_megabytes, wall

RATE, SECONDS, CHAIN = 48_000, 10, 8
EQ = {"low_cut": 60, "band1_gain": -3, "band3_gain": 2, "high_gain": 2}
PAIRS = [
    ("EQ, one bell", "eq", {"band2_gain": 6}, lambda: [pedalboard.PeakFilter(1000, 6)]),
    ("EQ, four bands", "eq", EQ, lambda: [pedalboard.PeakFilter(hertz, 3) for hertz in (60, 300, 3500, 8000)]),
    ("compressor", "compressor", {}, lambda: [pedalboard.Compressor(-18, 3)]),
    ("delay", "delay", {}, lambda: [pedalboard.Delay(0.375, 0.35)]),
    ("chorus", "chorus", {}, lambda: [pedalboard.Chorus()]),
    ("reverb", "reverb", {}, lambda: [pedalboard.Reverb()]),
    ("limiter", "limiter", {"gain": 12}, lambda: [pedalboard.Limiter()]),
]


def effects() -> None:
    """Both sides run a chain of eight inside their own loop, less the same loop with none, so no Python is counted."""
    heading("Effects, CPU ns for each stereo frame; pedalboard at 128 frames, ATRI at its own 64")
    noise = np.random.default_rng(0).normal(0, 0.2, (2, RATE * SECONDS)).astype(np.float32)
    feed = [np.ascontiguousarray(noise.reshape(2, -1, 64).transpose(1, 0, 2))]
    clock = Clock(quarter=RATE // 2, ticks=[0, 2**31], seconds=[0, 2**31 / RATE])

    def ours(inserts: list[Insert]) -> float:
        engine = Engine(
            Sheet(clock=clock, strips={0: Strip(id=0, inserts=inserts), 1: Strip(id=1, output=0)}), fed={1: 0}
        )
        return cpu(lambda: engine.run(len(feed[0]), feed), 5)

    def theirs(plugins: list[pedalboard.Plugin]) -> float:
        return cpu(partial(pedalboard.Pedalboard(plugins).process, noise, RATE, buffer_size=128), 5)

    for label, name, params, make in PAIRS:
        own = ours([Insert(id=id, effect=name, params=params) for id in range(CHAIN)]) - ours([])
        other = theirs([plugin for _ in range(CHAIN) for plugin in make()]) - theirs([])
        scale = 1e9 / CHAIN / noise.shape[1]
        print(f"{label}: ATRI {own * scale:.1f}, pedalboard {other * scale:.1f}: {other / own:.1f}x")


def full_mix(times: int = 1) -> Song:
    """dense.mid with an EQ and a compressor on every track, four more effects, the reverb bus and the limiter."""
    song = read_path(DENSE)[0]
    bars = song.meter.bar_at(song.end - 1).number
    for _ in range(times - 1):
        DuplicateBars(bar=1, count=bars).apply(song)
    for id in range(1, 17):
        AddDevice(track_id=id, effect="eq", params=EQ).apply(song)
        AddDevice(track_id=id, effect="compressor").apply(song)
    for id, effect in enumerate(("delay", "chorus", "saturation", "delay"), 1):
        AddDevice(track_id=id, effect=effect).apply(song)
    return song


def peak_memory(times: int, folder: Path) -> float:
    song = full_mix(times)
    render_to(folder / "long.wav", song, Library(cache=Cache(folder / f"cache {times}", 2 * 10**9)), Options(threads=2))
    return peak_megabytes()


def mix() -> None:
    heading("A 3-minute, 16-track mix with effects, to 24-bit WAV on two threads, wall seconds")
    with tempfile.TemporaryDirectory() as name:
        folder, song, results = Path(name), full_mix(), deque[tuple[float, float]](maxlen=5)
        for trial in range(6):  # the first loads kernels and samples, and drops out
            library = Library(cache=Cache(folder / "cache", 2 * 10**9))
            render = partial(render_to, folder / "mix.wav", song, library, Options(threads=2))
            first = wall(render, 1)
            WriteScore(track_id=1 + 3 * trial, score="9: C4 E4 G4").apply(song)
            results.append((first, wall(render, 1)))
            Cache(folder / "cache", 0).make_room(0)
        first, again = np.median(results, 0)
        seconds = float(song.tempo.seconds_at(song.end))
        print(
            f"empty cache: {first:.2f}, {seconds / first:.0f}x real time; "
            f"after a one-track edit: {again:.2f}, {again / first:.0%} of that"
        )
        for times in (1, 10):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                print(f"peak memory for {3 * times} minutes: {pool.submit(peak_memory, times, folder).result():.0f} MB")


def main() -> None:
    effects()
    mix()


if __name__ == "__main__":
    main()
