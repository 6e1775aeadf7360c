"""Runs every benchmark, each in a process of its own. One that fails does not cost the others their run."""

import subprocess
import sys

NAMES = (
    *("storage", "importing", "sampler", "mixing", "fidelity", "playing", "budgets", "chat", "reach", "memory"),
    *("starting", "browser", "interfaces", "board", "library", "load", "faults"),
)
if failed := [name for name in NAMES if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"])]:
    sys.exit(f"These failed: {', '.join(failed)}")
