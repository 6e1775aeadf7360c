"""Rendering a whole sheet, a block at a time, so that its length costs no memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from audio_host import stems
from audio_host.engine import Engine, interleaved
from audio_host.jit import QUANTUM
from audio_host.library import Library
from audio_host.memory import Array
from audio_host.parts import Timing
from audio_host.planner import Taps
from audio_host.sheet import Sheet
from audio_host.stems import BLOCK, Block, Fresh, Stored

FRAMES = BLOCK * QUANTUM
MAX_TAIL = 30  # seconds
SILENT = 1e-5
AHEAD = 4  # blocks

Progress = Callable[[float], None]  # hears the share that is done, and may raise to cancel


def unwatched(share: float) -> None:
    pass


@dataclass(frozen=True)
class Job:
    sheet: Sheet
    end: int  # the tick that the song lasts to, before its tail
    rate: int = 48_000
    stems: Sequence[int] = ()  # strips to hand out beside the mix, after their faders
    threads: int | None = None
    cached: bool = True
    progress: Progress = unwatched
    begin: int = 0  # the tick that it starts on

    @property
    def frames(self) -> int:
        first, last = Timing(self.sheet.clock, self.rate).frames_at((self.begin, self.end))
        return int(last - first)


def run(job: Job, library: Library) -> Generator[tuple[Array, list[int], bool]]:
    """Raw blocks, [signal, quantum, side, frame], with the signals' latencies and whether they still belong to the song.

    It goes on past the last of those for as long as an echo could follow.
    """
    patience = stems.memory_of(list(job.sheet.strips.values())) * job.rate + FRAMES
    with ExitStack() as stack:
        sources = _sources(job, library, stack)
        feeds = [_ahead(source, stack, (job.threads or 2) > 1) for source in sources]
        fed = {id: latency for source in sources for id, latency in zip(source.ids, source.latencies, strict=True)}
        engine = Engine(job.sheet, job.rate, library, taps=Taps(post=job.stems), fed=fed)
        engine.seek(job.begin, playing=True)
        latencies, first, frames = [tap.latency for tap in engine.current.taps], engine.position, job.frames
        last, limit = first + frames + engine.latency, first + frames + MAX_TAIL * job.rate
        while engine.position < min(limit, last + patience):
            job.progress(min(1, (engine.position - first) / max(frames, 1)))
            is_song = engine.position < last
            silence = ([None] * len(source.ids) for source in sources)
            taps = engine.run(
                BLOCK, [block for feed, none in zip(feeds, silence, strict=True) for block in next(feed, none)]
            )
            if is_song := is_song or bool(engine.peaks.max() > SILENT):
                last = max(last, engine.position)
            yield taps, latencies, is_song
        for feed in feeds if engine.position < limit else ():
            deque(
                zip(range(MAX_TAIL * job.rate // FRAMES), feed, strict=False), 0
            )  # let the stems end, and so be stored


def render(job: Job, library: Library) -> Generator[list[Array]]:
    """Blocks of the mix and each stem, aligned, as [frame, side], until the song has died away. Close it to cancel."""
    quiet: list[list[Array]] = []  # the last block with sound, and those after it, kept until more sound follows
    rests = [np.zeros((0, 2), np.float32)] * (1 + len(job.stems))
    done = written = rendered = 0
    with closing(run(job, library)) as blocks:
        for taps, latencies, is_song in blocks:
            signals = [
                interleaved(tap)[max(0, latency - rendered) :] for tap, latency in zip(taps, latencies, strict=True)
            ]
            signals = [
                np.concatenate([rest, new]) if len(rest) else new for rest, new in zip(rests, signals, strict=True)
            ]
            count = min(map(len, signals))
            block, rests = [signal[:count] for signal in signals], [signal[count:] for signal in signals]
            if is_song:
                yield from quiet
                quiet, written = [], done
            quiet.append(block)
            done, rendered = done + count, rendered + FRAMES
    yield _ending(quiet[0], job.frames - written, is_cut=len(quiet) == 1)


def _ending(block: list[Array], least: int, is_cut: bool) -> list[Array]:
    if is_cut:
        return [signal * np.linspace(1, 0, len(signal), dtype=np.float32)[:, None] for signal in block]
    audible = np.flatnonzero(np.abs(block).max((0, 2)) > SILENT)
    return [signal[: max(least, audible[-1] + 1 if len(audible) else 0)] for signal in block]


def _sources(job: Job, library: Library, stack: ExitStack) -> list[Fresh | Stored]:
    sheet, cache, threads = job.sheet, library.cache, job.threads or os.cpu_count() or 1
    is_cached = job.cached and cache.limit > 0 and not job.begin
    families = stems.families(sheet) if is_cached or threads > 1 else {}
    names = {id: stems.key_of(sheet, id, family, job.rate, library) for id, family in families.items() if is_cached}
    files: dict[int, BinaryIO] = {}
    for id, name in names.items():
        with suppress(FileNotFoundError):  # another process may be making room
            if path := cache.find(name):
                files[id] = stack.enter_context(path.open("rb", buffering=0))

    def work(id: int) -> int:
        strip = sheet.strips[id]
        return len(strip.notes) * (3 if strip.synth is not None else 1) + job.frames // 1000 * (1 + len(strip.inserts))

    missing = sorted(families.keys() - files.keys(), key=work, reverse=True)
    size = (job.frames + 10 * job.rate) * 8
    kept = missing[: max(0, cache.limit // size - len(files))] if is_cached else []  # the costliest that fit
    if kept:
        cache.make_room(size * len(kept))
    groups: list[list[int]] = [[] for _ in range(min(threads, len(missing)))]
    for id in missing:
        min(groups, key=lambda group: sum(map(work, group))).append(id)

    def fresh(ids: list[int]) -> Fresh:
        members = set[int]().union(*(families[id] for id in ids))
        source = Fresh(sheet, ids, members, job.rate, library, {id: names[id] for id in ids if id in kept})
        source.engine.seek(job.begin, playing=True)
        return source

    with ThreadPoolExecutor(threads) as pool:  # decoding samples is most of a short render
        return [*pool.map(fresh, groups), *([Stored(files)] if files else [])]


def _ahead(source: Fresh | Stored, stack: ExitStack, is_threaded: bool) -> Iterator[list[Block]]:
    """A source's blocks, made a few ahead on a thread of its own."""
    blocks = stack.enter_context(closing(source.blocks()))  # type: ignore[type-var]
    if not is_threaded:
        return blocks
    worker = stack.enter_context(ThreadPoolExecutor(1, "stems"))
    coming = deque(worker.submit(next, blocks, None) for _ in range(AHEAD))

    def take() -> list[Block] | None:
        coming.append(worker.submit(next, blocks, None))
        return coming.popleft().result()

    return iter(take, None)
