"""Runs every benchmark, each in a process of its own."""

import subprocess
import sys

for name in ("storage", "importing", "sampler", "mixing", "budgets", "chat", "browser", "fidelity"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
