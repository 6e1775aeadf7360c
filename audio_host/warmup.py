"""Compiles the kernels, or loads them from the cache, before anyone waits for them."""

from collections.abc import Callable
from functools import partial

from audio_host import sequencer
from audio_host.effects import EFFECTS
from audio_host.engine import Engine
from audio_host.loudness import Loudness
from audio_host.mixer import wiring
from audio_host.plugins.bridge import BRIDGE
from audio_host.sheet import Clock, Sheet, Strip
from audio_host.synth.voicing import SYNTH


def warm_up(progress: Callable[[float], None]) -> None:
    sheet = Sheet(clock=Clock(quarter=1, ticks=[0, 1], seconds=[0, 1]), strips={0: Strip(id=0)})
    engines: list[Engine] = []
    # Each with about its share of the time.
    steps: list[tuple[int, Callable[[], object]]] = [
        *((1, partial(getattr, processor, "address")) for processor in (*wiring.ALL, SYNTH, BRIDGE)),
        *((4, partial(getattr, processor, "address")) for processor in EFFECTS.values()),
        (30, lambda: engines.append(Engine(sheet))),
        (40, lambda: Loudness(48_000).add(engines[0].run(1)[0])),
        (3, lambda: sequencer.hush(engines[0].pool, 0)),
    ]
    done = 0
    for weight, step in steps:
        progress(done / sum(weight for weight, _ in steps))
        step()
        done += weight
