"""Tracks rendered up to their faders, apart from the mix: side by side on several cores, or read back from the cache."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import BinaryIO

from audio_host.effects import EFFECTS
from audio_host.engine import Engine
from audio_host.jit import QUANTUM, VERSION
from audio_host.library import Library
from audio_host.memory import Array, empty
from audio_host.mixer import routing
from audio_host.planner import Taps
from audio_host.plugins.bridge import BRIDGE
from audio_host.sheet import Sheet, Strip

BLOCK = 512  # quanta
BLOCK_BYTES = BLOCK * QUANTUM * 8
SPENT = 1e-7  # a stem this quiet has ended
AFTER_THE_INSERTS: dict[str, object] = {"gain": 0, "pan": 0, "mute": False, "solo": False, "output": None, "sends": []}

Block = Array | None  # [quantum, side, frame], or silence


def families(sheet: Sheet) -> dict[int, set[int]]:
    """The strips that owe nothing to the mix, each with those that it needs: itself and its sidechains."""
    needs = routing.sources(sheet.strips)
    mixed = {target for strip in sheet.strips.values() for target in routing.targets(strip)}
    found = {
        id: routing.reach([id], needs.__getitem__) for id, strip in sheet.strips.items() if strip.notes or strip.clips
    }
    return {id: family for id, family in found.items() if not family & mixed}


def key_of(sheet: Sheet, id: int, family: set[int], rate: int, library: Library) -> str:
    """Covers everything that shapes a stem."""
    bank = library.default_bank.resolve()
    digest = hashlib.sha256(repr((VERSION, rate, id, bank, bank.stat().st_size, bank.stat().st_mtime_ns)).encode())
    digest.update(sheet.clock.model_dump_json().encode())
    for strip in (sheet.strips[member] for member in sorted(family)):
        digest.update(strip.model_dump_json(exclude={"notes", "controls", *AFTER_THE_INSERTS}).encode())
        digest.update(b"%d %b %d %b" % (len(strip.notes), strip.notes, len(strip.controls), strip.controls))
    return f"{digest.hexdigest()}.stem"


def memory_of(strips: Sequence[Strip]) -> float:
    """Seconds of silence after which no echo can follow."""
    used = {insert.effect for strip in strips for insert in strip.inserts if not insert.bypass}
    return sum(EFFECTS.get(name, BRIDGE).memory for name in used | {"plugin" for strip in strips if strip.plugin})


class Fresh:
    """Renders some stems in one engine, and stores those that `names` lists."""

    def __init__(
        self, sheet: Sheet, ids: list[int], members: set[int], rate: int, library: Library, names: dict[int, str]
    ) -> None:
        strips = {id: sheet.strips[id].model_copy(update=AFTER_THE_INSERTS) for id in members}
        self.ids, self.library, self.names = ids, library, names
        self.engine = Engine(sheet.model_copy(update={"strips": strips}), rate, library, taps=Taps(mix=False, pre=ids))
        self.latencies = [tap.latency for tap in self.engine.current.taps]
        self.patience = memory_of(list(strips.values())) * rate + max(self.latencies) + BLOCK * QUANTUM

    def blocks(self) -> Iterator[list[Block]]:
        """The files are kept only if this runs to its end."""
        engine, last_sound = self.engine, self.engine.end
        with ExitStack() as stack:
            files = {
                id: stack.enter_context(self.library.cache.storing(self.names[id]))
                for id in self.ids
                if id in self.names
            }
            for id, latency in zip(self.ids, self.latencies, strict=True):
                if id in files:
                    files[id].write(latency.to_bytes(4))
            while engine.position < last_sound + self.patience:
                taps = engine.run(BLOCK)
                blocks = [tap if peak > SPENT else None for tap, peak in zip(taps, engine.peaks, strict=True)]
                if engine.voices or engine.peaks.max() > SPENT:
                    last_sound = max(last_sound, engine.position)
                for id, block in zip(self.ids, blocks, strict=True):
                    if id in files:
                        files[id].writelines([b"\0"] if block is None else [b"\1", block.data])
                yield blocks


class Stored:
    """Reads stems back. A file is its latency, then for each block a byte that says whether audio follows."""

    def __init__(self, files: dict[int, BinaryIO]) -> None:
        self.ids, self.files = list(files), list(files.values())
        self.latencies = [int.from_bytes(file.read(4)) for file in self.files]

    def blocks(self) -> Iterator[list[Block]]:
        while any(flags := [file.read(1) for file in self.files]):
            blocks = empty((len(flags), BLOCK, 2, QUANTUM))
            yield [
                block if flag == b"\1" and file.readinto(block) == BLOCK_BYTES else None  # type: ignore[attr-defined]
                for flag, file, block in zip(flags, self.files, blocks, strict=True)
            ]
