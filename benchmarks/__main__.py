"""Runs every benchmark, each in a process of its own."""

import subprocess
import sys

for name in (
    *("storage", "importing", "sampler", "mixing", "fidelity", "playing", "budgets", "chat", "reach", "memory"),
    *("starting", "browser", "interfaces", "board", "library", "load", "faults"),
):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
