"""The sampler against FluidSynth and tinysoundfont: same bank, 48 kHz, one thread, no effects, float samples to a file."""

import importlib.util
import sys
import tempfile
from pathlib import Path

import mido

from apps.music.formats import read_path
from apps.playback.options import Options
from apps.playback.renders import render_to
from audio_host.library import Library
from benchmarks.common import BANKS, DENSE, PIECES, child_cpu, cpu, fluidsynth, generated_midi, heading

ATRI = Path(sys.executable).with_name("atri")


def ours(midi: Path, bank: Path, output: Path) -> float:
    """Reads the MIDI file, renders and writes. The first run, which loads kernels and samples, is left out."""

    def work() -> None:
        render_to(output, read_path(midi)[0], Library(default_bank=bank), Options(dry=True, threads=1))

    work()
    return cpu(work)


def tinysoundfont(midi: Path, bank: Path) -> float:
    """Its synthesis alone, between events that are already parsed, and written nowhere."""
    from tinysoundfont import _tinysoundfont

    font, messages = _tinysoundfont.SoundFont(str(bank)), list(mido.MidiFile(midi))
    font.set_output(_tinysoundfont.OutputMode.StereoInterleaved, 48_000, -10)
    font.set_max_voices(1024)
    buffer = memoryview(bytearray(8 * 48_000 * 10))

    def work() -> None:
        owed = 0.0
        for message in messages:
            frames, owed = divmod(owed + message.time * 48_000, 64)
            if frames:
                font.render(buffer[: 8 * 64 * int(frames)], False)
            if message.type == "program_change":
                font.channel_set_preset_number(message.channel, message.program, message.channel == 9)
            elif message.type == "note_on":
                font.channel_note_on(message.channel, message.note, message.velocity / 127)

    return cpu(work)


def main() -> None:
    heading("Sampler, CPU seconds")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output, empty = folder / "out.wav", folder / "empty.mid"
        mido.MidiFile(tracks=[mido.MidiTrack()]).save(empty)
        unseen = generated_midi(folder / "unseen.mid", 20_000, quarters=240, seed=7)
        for bank_name, bank in BANKS.items():
            start_up = child_cpu(fluidsynth(empty, bank, output))
            for label, files in (("dense.mid", [DENSE]), ("another dense song", [unseen]), ("the real pieces", PIECES)):
                whole = sum(child_cpu(fluidsynth(midi, bank, output), 3 if len(files) == 1 else 1) for midi in files)
                theirs, own = whole - start_up * len(files), sum(ours(midi, bank, output) for midi in files)
                commands = [
                    [ATRI, "render", midi, "-o", output, "--dry", "--threads", 1, "--soundfont", bank] for midi in files
                ]
                command = sum(child_cpu(each, 1) for each in commands)
                print(f"{bank_name}, {label}: ATRI {own:.2f}, FluidSynth {theirs:.2f}: {theirs / own:.1f}x", end="")
                print(f"; whole command {command:.2f} against {whole:.2f}: {whole / command:.1f}x")
                if len(files) == 1 and bank.suffix == ".sf2" and importlib.util.find_spec("tinysoundfont"):
                    tiny = tinysoundfont(files[0], bank)
                    print(f"  tinysoundfont {tiny:.2f}: {tiny / own:.1f}x")


if __name__ == "__main__":
    main()
