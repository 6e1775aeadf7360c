"""Finds plugins, and looks into each in a process of its own. What it found is all that this machine will load."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from audio_host.cache import Cache
from audio_host.errors import SoundError
from audio_host.plugins.process import Child

Facts = dict[str, Any]
SECONDS = 30
USUAL = {
    "linux": ["~/.vst3", "/usr/lib/vst3", "/usr/local/lib/vst3", "~/.vst", "/usr/lib/vst", "/usr/lib/lxvst"],
    "darwin": [f"{home}/Library/Audio/Plug-Ins/{kind}" for home in ("", "~") for kind in ("VST3", "Components", "VST")],
    "win32": ["%CommonProgramFiles%/VST3", "%LocalAppData%/Programs/Common/VST3", "%ProgramFiles%/VstPlugins"],
}
LOADABLE, VST2 = (".vst3", ".component"), (".vst", ".dll", ".so")


def _file(cache: Cache) -> Path:
    return cache.folder.with_name("plugins.json")


def scanned(cache: Cache) -> dict[str, Facts]:
    """By path: a `stamp`, and `plugins` or an `error`."""
    return json.loads(_file(cache).read_bytes()) if _file(cache).exists() else {}


def plugins_in(files: dict[str, Facts]) -> list[Facts]:
    return [plugin for file in files.values() for plugin in file.get("plugins", ())]


def _find(folders: Sequence[str]) -> Iterator[Path]:
    for folder in (*USUAL.get(sys.platform, ()), *folders):
        for parent, children, files in os.walk(Path(os.path.expandvars(folder)).expanduser()):
            yield from (Path(parent, name) for name in (*children, *files) if name.lower().endswith(LOADABLE + VST2))
            children[:] = [name for name in children if not name.lower().endswith(LOADABLE + VST2)]


def _look_into(path: Path) -> Facts:
    if path.suffix.lower() in VST2:
        return {"error": "VST2 plugins cannot be loaded. Install its VST3 version."}
    try:
        return {"plugins": Child().ask(SECONDS, path=str(path))["plugins"]}
    except SoundError as error:
        return {"error": str(error)}


def scan(cache: Cache, folders: Sequence[str]) -> Iterator[float]:
    """Yields the share that is done. A file that loaded before and has not changed is not opened."""
    known, found, paths = scanned(cache), {}, sorted(set(_find(folders)))
    for done, path in enumerate(paths):
        yield done / len(paths)
        stamp = max((each.stat().st_mtime_ns for each in (path, *path.rglob("*")) if each.exists()), default=0)
        old = known.get(str(path), {})
        found[str(path)] = old if "plugins" in old and old["stamp"] == stamp else _look_into(path) | {"stamp": stamp}
    with cache.storing("plugins") as file:
        file.write(json.dumps(found).encode())
    (cache.folder / "plugins").replace(_file(cache))
