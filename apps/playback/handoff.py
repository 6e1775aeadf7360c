"""The hand-off package: everything that another studio needs, and a page that says what each part carries."""

import json
import re
import tempfile
import zipfile
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from io import FileIO
from pathlib import Path
from typing import IO

from apps.core.tooling import Json
from apps.music import formats, summary
from apps.music.formats.archives import pack
from apps.music.records import Device, Hosted, Sampler
from apps.music.song import Song
from apps.playback.options import Options
from apps.playback.renders import render_to
from audio_host.library import factory_hash
from audio_host.offline import Progress
from audio_host.renderer import Renderer
from audio_host.soundfont.file import FACTORY

NOTES = """{head}

Made with ATRI {version}.

WHAT EACH PART CARRIES

mix.wav            The exact sound.
stems/             The exact sound of each strip that feeds the master, after its fader. They start together, and add
                   up to the mix before the master's effects.
song.mid           Notes, controllers, programs, tempo, meter, key, markers and lyrics. Not the sound.
song.dawproject    Notes and structure: tracks, clips, audio, mixer, automation and plugin state. It sounds the same
                   only as far as the other DAW has the same instruments and effects.
song.atri          The whole song, for ATRI.
provenance.json    Who or what made each change.

IMPORTING

For the sound, put every stem on a track of its own at the very start, at 0 dB, with stretching off. Import song.mid
first if you want the tempo map and the markers. To go on composing, open song.dawproject in a DAW that reads it.
It follows the format's published schemas, but has not been tried in any other DAW.

NOT CARRIED

{report}

INSTRUMENTS AND EFFECTS

{sounds}

FILES, CREDITS AND LICENCES

{files}
"""


def write_handoff(
    file: IO[bytes], song: Song, renderer: Renderer, options: Options, progress: Progress, history: Sequence[Json]
) -> list[str]:
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(file, "w") as archive:
        folder = Path(name)
        whole = options.model_copy(update={"stems": True, "start": 0, "end": None})
        report = [
            line
            for line in render_to(folder / "mix.wav", song, renderer, whole, progress)
            if not line.startswith("Wrote")
        ]
        for ending in (".mid", ".dawproject", ".atri"):
            with (folder / f"song{ending}").open("wb") as part:
                report += [f"song{ending}: {line}" for line in formats.WRITERS[ending](part, song)]
        for made in sorted(folder.iterdir()):
            pack(archive, re.sub("^mix-", "stems/", made.name), partial(FileIO, made))
        facts = {"report": "\n".join(report), "sounds": "\n".join(_sounds(song)), "files": "\n".join(_files(song))}
        pack(archive, "README.txt", NOTES.format(head=summary.describe_head(song), version=version("atri"), **facts))
        pack(archive, "provenance.json", json.dumps(list(history), indent=1, ensure_ascii=False, default=str))
        pack(archive, "factory-bank-licence.txt", FACTORY.with_suffix(".copyright").read_text("utf-8"))
    return report


def _sounds(song: Song) -> list[str]:
    lines = []
    for track in song.tracks:
        sound, devices = track.instrument, song.all(Device, track.id)
        bank = (
            f" from {sound.soundfont.name if sound.soundfont else FACTORY.name}" if isinstance(sound, Sampler) else ""
        )
        effects = (device.plugin.name if device.plugin else f"ATRI {device.effect}" for device in devices)
        lines.append(f"{track.name}: {', '.join([summary.sound_of(track) + bank, *effects])}")
        for plugin in filter(None, [sound.plugin if isinstance(sound, Hosted) else None, *(d.plugin for d in devices)]):
            made = f"{plugin.format}, version {plugin.version or 'unknown'}, by {plugin.vendor or 'an unknown maker'}"
            lines.append(f"    {plugin.name}: {made}. The plugin itself is not included.")
    return lines


def _files(song: Song) -> list[str]:
    factory = "MuseScore General Lite, by S. Christian Collins and others. MIT licence: see factory-bank-licence.txt."
    lines = [f"{FACTORY.name}\n    SHA-256 {factory_hash()}\n    {factory}"]
    for file in song.needs:
        head = next(song.fetch(file.hash), b"")[:65_536] if file.hash in song.files else b""
        notice = re.search(rb"ICOP.{4}([^\0]+)", head, re.DOTALL)
        terms = (
            notice[1].decode("latin-1")[:300]
            if notice
            else "ATRI does not know its terms. Check them before you publish."
        )
        lines.append(f"{file.name}\n    SHA-256 {file.hash}\n    {terms}")
    return lines
