"""The music library: scans beside mutagen, beets and MPD, pages at 100,000 songs, and the remote.

`python -m benchmarks.library [scan] [pages] [remote]`. DATABASE_URL, of an empty database, makes `pages` use PostgreSQL.
"""

import io
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mutagen
import numpy as np
import psutil

from benchmarks.common import heading, wall
from tests.browser.chromium import chromium, new_page
from tests.music_files import encoded, sweep
from tests.servers import ATRI, Server, environment, until

FILES, SUBSET, ALBUM = 50_000, 1000, 10
FORMATS = ("mp3", "mp3", "flac", "flac", "m4a", "ogg")
SYLLABLES = [
    *(a + b for a in "bdfghklmnprstvw" for b in ("a", "e", "i", "o", "u", "an", "er")),
    *"爱你我的天风夜光海心梦雨",
]


def words(chance: random.Random, most: int) -> str:
    return " ".join(
        "".join(chance.choices(SYLLABLES, k=chance.randint(1, 3))) for _ in range(chance.randint(1, most))
    ).title()


def generate(root: Path, count: int, seed: int) -> Path:
    """Albums of ten, five to an artist. Tagged files are made once, and their placeholders overwritten in each copy."""
    chance, models = random.Random(seed), {}
    holders = {name: f"<{name}>".ljust(40, "~") for name in ("title", "artist", "album")}
    for ending in set(FORMATS):
        blank = encoded(root.with_name(f"{root.name}.{ending}"), sweep(0.1)).read_bytes()
        for track in range(ALBUM):
            file = mutagen.File(data := io.BytesIO(blank), easy=True)
            file.update(
                holders
                | {"albumartist": holders["artist"], "tracknumber": f"{track + 1}", "date": "2001", "genre": "Pop"}
            )
            data.seek(0)
            file.save(data)
            models[ending, track] = data.getvalue()
    for album in range(count // ALBUM):
        if album % 5 == 0:
            artist = words(chance, 2)
        (folder := root / f"{album // 5}" / f"{album}").mkdir(parents=True)
        ending, name = chance.choice(FORMATS), words(chance, 3)
        for track in range(ALBUM):
            made = models[ending, track]
            for holder, text in zip(holders.values(), (words(chance, 4), artist, name), strict=True):
                made = made.replace(holder.encode(), text.encode()[:40].decode(errors="ignore").encode().ljust(40))
            (folder / f"{track + 1:02}.{ending}").write_bytes(made)
    return root


def watched(command: list[object], env: dict[str, str]) -> tuple[float, float]:
    """Its seconds, and the peak megabytes of it and its children."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            assert process.wait(0.25) == 0, command
            return time.perf_counter() - start, peak / 2**20
        except psutil.TimeoutExpired:
            family = [process, *process.children()]
            peak = max(peak, sum(each.memory_info().rss for each in family if each.is_running()))


def scanned(server: Server, folder: Path) -> float:
    """From the request until the job has ended."""
    start, job = time.perf_counter(), server.send("POST", "/api/library/folders", json={"path": str(folder)}).json()
    while job["state"] == "running":
        time.sleep(0.1)
        job = server.get(f"/api/jobs/{job['id']}")
    assert job["state"] == "done" and "Unreadable: 0." in job["report"][0], job
    return time.perf_counter() - start


def mpd(work: Path, folder: Path) -> float:
    (config := work / "mpd.conf").write_text(
        f'music_directory "{folder}"\ndb_file "{work}/mpd.db"\nbind_to_address "{work}/mpd.socket"\n'
        'zeroconf_enabled "no"\naudio_output {\ntype "null"\nname "none"\n}\n'
    )
    process = subprocess.Popen(["mpd", "--no-daemon", config], stderr=subprocess.DEVNULL)
    try:
        with socket.socket(socket.AF_UNIX) as link:
            until(lambda: link.connect_ex(str(work / "mpd.socket")) == 0)
            return wall(lambda: until((work / "mpd.db").exists, 600), 1)
    finally:
        process.terminate()
        process.wait()


def scan(work: Path, music: Path) -> None:
    def show(name: str, files: int, seconds: float, more: str = "") -> None:
        """With the CPU time since the line before, which holds up on a busy machine."""
        spent.append(sum(os.times()[:4]))
        figures = (
            f"{files:>7,} files {seconds:6.2f} s {files / seconds:7,.0f} a second, CPU {spent[-1] - spent[-2]:5.2f} s"
        )
        print(f"{name:<30}{figures}  {more}", flush=True)

    paths, subset = [str(path) for path in music.rglob("*.*")], generate(work / "subset", SUBSET, 3)
    fifth, spent = generate(work / "fifth", FILES // 5, 4), [sum(os.times()[:4])]
    show("mutagen.File in a loop", FILES, wall(lambda: all(mutagen.File(path) for path in paths), 1))
    for files, folder in ((FILES // 5, fifth), (FILES, music)):
        env = environment(work / f"data{files}")
        (empty := work / f"empty{files}").mkdir()
        watched([ATRI, "scan", empty], env)  # makes the database
        spent.append(sum(os.times()[:4]))
        seconds, peak = watched([ATRI, "scan", folder], env)
        show("atri scan, with its start", files, seconds, f"{peak:.0f} MB in all its processes")
    show("atri scan again, no change", FILES, watched([ATRI, "scan", music], env)[0])
    if beet := os.environ.get("ATRI_BEET") or shutil.which("beet"):
        (work / "config.yaml").write_text(f"plugins: []\nlibrary: {work}/beets.db\ndirectory: {work}/beets\n")
        command = [beet, "import", "-A", "-C", "-W", "-q", subset]
        show("beet import -A", SUBSET, watched(command, os.environ | {"BEETSDIR": str(work)})[0])
    if shutil.which("mpd"):
        show("MPD, first update", FILES // 5, mpd(work, fifth))


def spread(name: str, milliseconds: list[float]) -> None:
    print(
        f"{name:<34}median {statistics.median(milliseconds):5.1f} ms, p95 {np.percentile(milliseconds, 95):5.1f} ms",
        flush=True,
    )


def pages(server: Server, work: Path, music: Path) -> None:
    for folder in (music, generate(work / "more", FILES, 2)):
        print(
            f"A job scans {FILES:,} files in {scanned(server, folder):.2f} s, and again in {scanned(server, folder):.2f} s"
        )
    chance = random.Random(5)
    totals = {
        kind: server.get(f"/api/library/{kind}")["total"] for kind in ("songs", "groups/albums", "groups/artists")
    }
    albums, artists = (server.get(f"/api/library/groups/{kind}?offset=500")["items"] for kind in ("albums", "artists"))
    known = server.get("/api/library/songs?offset=50000")["items"]
    asks: dict[str, Callable[[], tuple[str, dict[str, object]]]] = {
        **{
            f"any page of {n:,} {kind}": lambda kind=kind, n=n: (kind, {"offset": chance.randrange(n)})
            for kind, n in totals.items()
        },
        "search, as it is typed": lambda: ("songs", {"search": words(chance, 2)[: chance.randint(1, 9)]}),
        "search, a whole title": lambda: ("songs", {"search": chance.choice(known)["title"]}),
        "search of albums": lambda: ("groups/albums", {"search": words(chance, 1)}),
        "an album": lambda: ("songs", {"album": chance.choice(albums)["id"]}),
        "an artist": lambda: ("songs", {"artist": chance.choice(artists)["id"]}),
    }
    for name, ask in asks.items():
        times = []
        for path, query in (ask() for _ in range(100)):
            start = time.perf_counter()
            server.http.get(f"/api/library/{path}", params=query).raise_for_status()
            times.append(1000 * (time.perf_counter() - start))
        spread(name, times)
    with chromium() as browser:
        (page := new_page(browser, server)).goto("/music")
        page.locator(".song").first.wait_for()
        scrolling = """async () => {
          const [list, times] = [document.querySelector(".paged"), []]
          list.scrollTop = list.scrollHeight / 2
          for (let frame = 0; frame <= 300; frame++, list.scrollTop += 50) times.push(await new Promise(requestAnimationFrame))
          return times
        }"""
        spread("frames, scrolling 3,000 px/s", np.diff(page.evaluate(scrolling)).tolist())


def remote(server: Server) -> None:
    """From the phone's click event to the change of the desktop's page, on one clock."""
    id = server.post("/api/projects", title="Remote")["id"]
    server.edit(id, {"op": "add_track", "name": "Violin"})
    now = "performance.timeOrigin + performance.now()"
    with chromium() as browser:
        desktop, phone = new_page(browser, server), new_page(browser, server, 390, 844, has_touch=True)
        desktop.goto(f"/studio/{id}"), phone.goto("/remote")
        phone.evaluate(f"addEventListener('click', () => (window.tapped = {now}), true)")
        for pane, name in (("Transport", "Metronome"), ("Mixer", "Mute")):
            phone.get_by_role("button", name=pane, exact=True).tap()
            watch = (
                f"(node) => new MutationObserver(() => (window.shown = {now})).observe(node, {{ attributes: true }})"
            )
            desktop.get_by_role("button", name=name, exact=True).first.evaluate(watch)
            times = []
            for _ in range(40):
                desktop.evaluate("window.shown = 0")
                phone.get_by_role("button", name=name, exact=True).first.tap()
                time.sleep(0.15)
                times.append(desktop.wait_for_function("() => window.shown").json_value() - phone.evaluate("tapped"))
            spread(f"a tap on {name}", times)


def main(*parts: str) -> None:
    heading("Music library")
    parts = parts or ("scan", "pages", "remote")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        music = generate(work / "music", FILES, 1) if {"scan", "pages"} & set(parts) else work
        if "scan" in parts:
            scan(work, music)
        if {"pages", "remote"} & set(parts):
            with Server(work / "data", DATABASE_URL=os.environ.get("DATABASE_URL", "")) as server:
                server.sign_up()
                if "pages" in parts:
                    pages(server, work, music)
                if "remote" in parts:
                    remote(server)


if __name__ == "__main__":
    main(*sys.argv[1:])
