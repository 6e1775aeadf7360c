"""Compiles the kernels, or loads them from the cache, before anyone waits for them."""

import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import nullcontext

from audio_host import children, jit, sequencer
from audio_host.effects import EFFECTS
from audio_host.engine import Engine
from audio_host.loudness import Loudness
from audio_host.mixer import wiring
from audio_host.plugins.bridge import BRIDGE
from audio_host.sheet import Clock, Sheet, Strip
from audio_host.synth.voicing import SYNTH


def warm_up(progress: Callable[[float], None]) -> None:
    """The first time, another process compiles the processors into the cache meanwhile."""
    command = [sys.executable, "-P", "-m", __name__]
    with nullcontext() if jit.is_cached() else subprocess.Popen(command, env=children.environment()):
        progress(0.1)
        engine = Engine(Sheet(clock=Clock(quarter=1, ticks=[0, 1], seconds=[0, 1]), strips={0: Strip(id=0)}))
        progress(0.45)
        Loudness(48_000).add(engine.run(1)[0])
        progress(0.95)
        sequencer.hush(engine.pool, 0)
    _compile_processors()


def _compile_processors() -> list[int]:
    return [processor.address for processor in (*EFFECTS.values(), SYNTH, BRIDGE, *wiring.ALL)]


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _compile_processors()
