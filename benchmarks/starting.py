"""A newcomer's first minutes: the README's install in a fresh clone with an empty home folder, the first sound, and rest."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.browser import EAR
from benchmarks.common import heading, use_of, with_children
from tests.browser.chromium import chromium, new_page, wait_for_sound
from tests.servers import Server

INSTALL = f"{sys.executable} -m venv ../uv && ../uv/bin/pip install uv && ../uv/bin/uv sync --no-dev"
IDLE_SECONDS = 30


class Cloned(Server):
    def command(self) -> list[str]:
        return [str(self.folder.with_name("clone") / ".venv/bin/atri"), *super().command()[1:]]


def until_heard(server: Server, began: float) -> float:
    """Seconds from `began`, less those that Chromium takes to start."""
    before = time.perf_counter()
    with chromium() as browser:
        (page := new_page(browser, server)).add_init_script(EAR)
        began += time.perf_counter() - before
        page.goto("/")
        wait_for_sound(page)
        page.keyboard.press("Space")
        page.wait_for_function("() => heard.length")
        return time.perf_counter() - began


def at_rest(label: str, server: Server) -> None:
    time.sleep(5)
    parts = {"all": with_children([server.process.pid])}
    before = use_of(parts)["all"]
    time.sleep(IDLE_SECONDS)
    seconds, megabytes = use_of(parts)["all"]
    print(f"idle, {label}: {(seconds - before[0]) / IDLE_SECONDS:.1%} of a core, {megabytes:.0f} MB")


def main() -> None:
    heading("Starting")
    with tempfile.TemporaryDirectory() as name:
        clone, home = Path(name) / "clone", {"HOME": name, "XDG_CACHE_HOME": f"{name}/cache", "PYTHONPATH": ""}
        subprocess.run(["git", "clone", "-q", Path(__file__).parents[1], clone], check=True)
        began = time.perf_counter()
        subprocess.run(INSTALL, shell=True, cwd=clone, env=os.environ | home, check=True, capture_output=True)
        print(f"install: {time.perf_counter() - began:.1f} s")
        began = time.perf_counter()
        with Cloned(Path(name) / "data", **home) as server:
            server.http.get("/").raise_for_status()
            print(f"first start to the page: {time.perf_counter() - began:.1f} s")
            print(f"first start to the first sound: {until_heard(server.sign_up(), began):.1f} s")
            starts = []
            for _ in range(3):
                server.stop()
                began = time.perf_counter()
                server.start()
                server.http.get("/").raise_for_status()
                starts.append((time.perf_counter() - began, until_heard(server, began)))
            page, sound = map(statistics.median, zip(*starts, strict=True))
            print(f"warm start to the page: {page:.1f} s; to the first sound: {sound:.1f} s")
            at_rest("no page open", server)
            with chromium() as browser:
                (studio := new_page(browser, server)).goto("/")
                wait_for_sound(studio)
                at_rest("the Studio open", server)


if __name__ == "__main__":
    main()
