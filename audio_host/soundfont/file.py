"""The tables of an SF2 or SF3 file, checked, and its samples on demand."""

import io
import mmap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import soundfile

from audio_host.errors import SoundError
from audio_host.soundfont import generators as gen

FACTORY = Path(__file__).parents[1] / "factory" / "MuseScore_General_Lite.sf3"
MAX_TABLE_BYTES = 64 * 2**20
MAX_SAMPLE_FRAMES = 2**27
COMPRESSED, IN_ROM = 0x10, 0x8000

_BAG = [("generator", "<u2"), ("modulator", "<u2")]
_MODULATOR = [("source", "<u2"), ("target", "<u2"), ("amount", "<i2"), ("second", "<u2"), ("transform", "<u2")]
_GENERATOR = [("number", "<u2"), ("amount", "<i2")]
_TABLES: dict[str, Any] = {
    "phdr": [("name", "S20"), ("program", "<u2"), ("bank", "<u2"), ("bag", "<u2"), ("unused", "V12")],
    "pbag": _BAG, "pmod": _MODULATOR, "pgen": _GENERATOR,
    "inst": [("name", "S20"), ("bag", "<u2")],
    "ibag": _BAG, "imod": _MODULATOR, "igen": _GENERATOR,
    "shdr": [
        ("name", "S20"), ("start", "<u4"), ("end", "<u4"), ("loop_start", "<u4"), ("loop_end", "<u4"), ("rate", "<u4"),
        ("key", "u1"), ("cents", "i1"), ("link", "<u2"), ("kind", "<u2"),
    ],
}  # fmt: skip


@dataclass
class Zone:
    generators: dict[int, int] = field(default_factory=dict)
    modulators: dict[tuple[int, int, int], tuple[int, int]] = field(default_factory=dict)  # amount and transform


class SoundFont:
    def __init__(self, path: Path, name: str = "") -> None:
        self.name = name or path.name
        with path.open("rb") as file:
            header = file.read(12)
            if header[:4] != b"RIFF" or header[8:] != b"sfbk":
                raise self.damaged("it is not an SF2 or SF3 file")
            chunks = dict(_chunks(file, 12, path.stat().st_size))
            for table in ("smpl", *_TABLES):
                if table not in chunks:
                    raise self.damaged(f"its {table} chunk is missing or cut off")
            self.data_start, self.data_size = chunks["smpl"]
            self.tables = {table: self._table(file, table, *chunks[table]) for table in _TABLES}
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)  # outlives the file's place in a cache
        self._check()
        self.presets: dict[tuple[int, int], int] = {}
        for index, preset in enumerate(self.tables["phdr"][:-1]):
            self.presets.setdefault((int(preset["bank"]), int(preset["program"])), index)

    def damaged(self, cause: str) -> SoundError:
        return SoundError(f"The sound bank {self.name} cannot be used: {cause}.")

    def _table(self, file: BinaryIO, name: str, start: int, size: int) -> np.ndarray:
        dtype = np.dtype(_TABLES[name])
        if size % dtype.itemsize or size > MAX_TABLE_BYTES:
            raise self.damaged(f"its {name} table has an impossible size")
        file.seek(start)
        return np.frombuffer(file.read(size), dtype)

    def _check(self) -> None:
        if min(len(self.tables[table]) for table in ("phdr", "inst", "shdr")) < 2:
            raise self.damaged("it holds no sounds")
        for headers, level, link, linked in (("phdr", "p", gen.INSTRUMENT, "inst"), ("inst", "i", gen.SAMPLE, "shdr")):
            bags, generators = self.tables[f"{level}bag"], self.tables[f"{level}gen"]
            for indexes, limit in (
                (self.tables[headers]["bag"], len(bags) - 1),
                (bags["generator"], len(generators)),
                (bags["modulator"], len(self.tables[f"{level}mod"])),
            ):
                if (np.diff(indexes.astype(int)) < 0).any() or (indexes > limit).any():
                    raise self.damaged(f"the zones of its {headers} table are out of order")
            links = generators["amount"][generators["number"] == link].view("<u2")
            if (links >= len(self.tables[linked]) - 1).any():
                raise self.damaged(f"a zone points outside its {linked} table")

    def preset_name(self, index: int) -> str:
        return self.tables["phdr"][index]["name"].partition(b"\0")[0].decode("latin-1").strip()

    def zones(self, headers: str, index: int) -> list[Zone]:
        """The zones of a preset ("phdr") or an instrument ("inst"), each with what its global zone gives it."""
        level, link = ("p", gen.INSTRUMENT) if headers == "phdr" else ("i", gen.SAMPLE)
        first, last = self.tables[headers]["bag"][index : index + 2].tolist()
        bags = self.tables[f"{level}bag"][first : last + 1].tolist()
        common, zones = Zone(), []
        for number, (bag, following) in enumerate(zip(bags, bags[1:], strict=False)):  # noqa: RUF007
            generators = dict(self.tables[f"{level}gen"][bag[0] : following[0]].tolist())
            listed = self.tables[f"{level}mod"][bag[1] : following[1]].tolist()
            modulators = {(a, b, target): (amount, transform) for a, target, amount, b, transform in reversed(listed)}
            if link in generators:
                zones.append(Zone(common.generators | generators, common.modulators | modulators))
            elif number == 0:
                common = Zone(generators, modulators)
        return zones

    def sample(self, index: int) -> tuple[np.ndarray, int, int]:
        """A sample's 16-bit frames, and its loop counted from the first of them."""
        _, start, end, loop_start, loop_end, *_, kind = self.tables["shdr"][index].tolist()
        size = 1 if kind & COMPRESSED else 2
        if kind & IN_ROM:
            return np.zeros(0, np.int16), 0, 0
        if not start <= end <= self.data_size // size or end - start > MAX_SAMPLE_FRAMES:
            raise self.damaged(f"sample {index} lies outside its data")
        data = self._data[self.data_start + start * size : self.data_start + end * size]
        if not kind & COMPRESSED:
            return np.frombuffer(data, "<i2"), loop_start - start, loop_end - start
        try:
            with soundfile.SoundFile(io.BytesIO(data)) as sound:
                frames = sound.read(min(sound.frames, MAX_SAMPLE_FRAMES), "float32", always_2d=True)[:, 0]
        except soundfile.SoundFileError:
            raise self.damaged(f"sample {index} cannot be decoded") from None
        return (frames * 32768).round().clip(-32768, 32767).astype(np.int16), loop_start, loop_end


def _chunks(file: BinaryIO, at: int, end: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each whole chunk's name, start and size, looking into lists."""
    for _ in range(1000):
        file.seek(at)
        header = file.read(8)
        size = int.from_bytes(header[4:], "little")
        if len(header) < 8 or at + 8 + size > end:
            return
        if header[:4] == b"LIST":
            at += 12
        else:
            yield header[:4].decode("latin-1"), (at + 8, size)
            at += 8 + size
            file.seek(at)
            at += size % 2 and file.read(1) == b"\0"  # SF3 writers leave out the padding that RIFF asks for
