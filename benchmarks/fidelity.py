"""How far each channel of the real pieces, rendered alone, lies from FluidSynth's rendering of it.

FluidSynth's player starts each event 1 to 3 ms late, on its 64-frame grid, and loses time at each tempo change. So a
channel that fails is tried twice more with its events on a 4 ms grid, where both engines agree on when: ATRI against
FluidSynth, and FluidSynth against its own rendering of the channel as written.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from runpy import run_path

import mido
import numpy as np

from apps.music.formats import read_path
from apps.playback.options import Options
from apps.playback.renders import render_to
from audio_host.library import Library
from benchmarks.common import BANKS, PIECES, SHARED, fluidsynth, heading

LIMITS = np.array([1, 1, 5])  # dB: gain against the common gain, median, 95th percentile
GRID = 0.004
ITSELF = "ATRI"  # left out altogether

Case = tuple[Path, int, Path, bool, str]  # piece, channel, bank, on the grid, a message type that ATRI is not given


def one_channel(piece: Path, channel: int, on_grid: bool, leave_out: str = "") -> mido.MidiFile:
    source = mido.MidiFile(piece, clip=True)
    file = mido.MidiFile(ticks_per_beat=round(0.5 / GRID) if on_grid else source.ticks_per_beat)
    track, now, written = file.add_track(), 0.0, 0
    for message in source if on_grid else source.merged_track:
        now += message.time / GRID if on_grid else message.time
        is_own = not message.is_meta and getattr(message, "channel", None) == channel and message.type != leave_out
        if is_own or (message.type == "set_tempo" and not on_grid):
            track.append(message.copy(time=round(now) - written))
            written = round(now)
    return file


def compare(case: Case) -> tuple[float, float, float]:
    piece, channel, bank, on_grid, leave_out = case
    with tempfile.TemporaryDirectory() as name:
        midi, theirs, ours = (Path(name) / file for file in ("one.mid", "theirs.wav", "ours.wav"))

        def reference(path: Path, on_grid: bool) -> None:
            one_channel(piece, channel, on_grid).save(midi)
            command = fluidsynth(midi, bank, path, "synth.dynamic-sample-loading=1")
            subprocess.run(list(map(str, command)), check=True, capture_output=True)

        reference(theirs, on_grid)
        if leave_out == ITSELF:
            reference(ours, True)
        else:
            one_channel(piece, channel, on_grid, leave_out).save(midi)
            render_to(ours, read_path(midi)[0], Library(default_bank=bank), Options(dry=True, threads=1))
        return run_path(str(SHARED / "band_error.py"))["band_error"](theirs, ours)


def channels(kind: str, least: int = 1) -> Iterator[tuple[Path, int]]:
    for piece in PIECES:
        messages = mido.MidiFile(piece, clip=True).merged_track
        played = {message.channel for message in messages if message.type == "note_on"}
        used = [message.channel for message in messages if message.type == kind]
        yield from ((piece, channel) for channel in sorted(played) if used.count(channel) >= least)


def report(label: str, cases: list[Case], common: float | None = None) -> tuple[float, list[Case]]:
    with ProcessPoolExecutor() as pool:
        results = np.array(list(pool.map(compare, cases)))
    common = float(np.median(results[:, 0])) if common is None else common
    results[:, 0] = np.abs(results[:, 0] - common)
    over = (results > LIMITS).any(1)
    print(f"{label}: {len(cases) - over.sum()} of {len(cases)} channels pass; gain, median and p95 in dB:", end=" ")
    print("typical", np.median(results, 0).round(2), "worst", results.max(0).round(2), flush=True)
    for (piece, channel, *_, left_out), result in zip(np.array(cases, object)[over], results[over], strict=True):
        if left_out in ("", ITSELF):
            print(f"  {piece.name} channel {channel + 1}: {result.round(2)}")
    return common, [case for case, fails in zip(cases, over, strict=True) if fails]


def main() -> None:
    heading("Fidelity to FluidSynth")
    for name, bank in BANKS.items():
        common, failed = report(f"{name}, as written", [(*each, bank, False, "") for each in channels("note_on")])
        if failed:
            report("  those on the grid", [(*case[:3], True, "") for case in failed], common)
            report("  FluidSynth against itself", [(*case[:3], False, ITSELF) for case in failed], 0)
    for kind, least in (("pitchwheel", 200), ("control_change", 100)):
        report(
            f"{name}, without {kind}, which must fail",
            [(*each, bank, True, kind) for each in channels(kind, least)],
            common,
        )


if __name__ == "__main__":
    main()
