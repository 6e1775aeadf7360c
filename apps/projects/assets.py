"""Sound files and banks that people add. They are stored once, under their hash, through Django's storage."""

import hashlib
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from apps.accounts import quotas
from apps.accounts.models import User
from apps.core.errors import MissingError, RefusedError
from apps.core.files import whole_file_name
from apps.music.records import Clip, Sampler
from apps.music.song import Song
from apps.projects.models import Asset

MAX_BYTES = 2 * 2**30
PIECE = 4 * 2**20
PEAKS_PER_SECOND, RATE = 200, 48_000


def add(owner: User, name: str, content: IO[bytes], kind: str = "") -> Asset:
    """Reads the whole file first, so that a damaged one is refused now and not when it should play."""
    name = whole_file_name(name)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        (path := Path(folder) / "upload").open("w+b") as copy,
    ):
        digest = hashlib.sha256()
        while piece := content.read(PIECE):
            digest.update(piece)
            if copy.write(piece) and copy.tell() > MAX_BYTES:
                raise RefusedError(f"{name} is larger than {MAX_BYTES // 2**30} GB.")
        copy.flush()
        if not owner.assets.filter(hash=(hash := digest.hexdigest())).exists():
            quotas.check_storage(owner, copy.tell())
        kind = kind or ("bank" if Path(name).suffix.lower() in (".sf2", ".sf3") else "sound")
        facts = {"bank": _read_bank, "sound": _read_sound}.get(kind, lambda *_: {})(path, name)
        facts |= {"kind": kind, "size": path.stat().st_size}
        if not _is_stored(hash):
            default_storage.delete(f"assets/{hash}")
            default_storage.save(f"assets/{hash}", File(copy))
    return Asset.objects.update_or_create(owner=owner, hash=hash, defaults={"name": name, **facts})[0]


def _is_stored(hash: str) -> bool:
    if not default_storage.exists(f"assets/{hash}"):
        return False
    with default_storage.open(f"assets/{hash}") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == hash


def _read_bank(path: Path, name: str) -> dict[str, object]:
    from audio_host.soundfont.file import SoundFont

    bank = SoundFont(path, name)
    usable = sorted((key, index) for key, index in bank.presets.items() if key[0] <= 128 and key[1] < 128)
    if not usable:
        raise bank.damaged("it has no preset that MIDI can select")
    return {"presets": [(*key, bank.preset_name(index)) for key, index in usable]}


def _read_sound(path: Path, name: str) -> dict[str, object]:
    from audio_host.soundfiles import decode

    step, frames, peaks, rest = RATE // PEAKS_PER_SECOND, 0, bytearray(), np.zeros(0, np.float32)
    for block in decode(path, name, RATE):
        levels = np.concatenate([rest, np.abs(block).ravel()])
        whole = len(levels) // (2 * step) * 2 * step
        peaks += np.ceil(levels[:whole].reshape(-1, 2 * step).max(1).clip(0, 1) * 255).astype(np.uint8).tobytes()
        frames, rest = frames + len(block), levels[whole:]
    return {"seconds": frames / RATE, "peaks": bytes(peaks)}


def find(owner_id: int, hash: str, name: str = "That file") -> Asset:
    if asset := Asset.objects.filter(owner_id=owner_id, hash=hash).defer("peaks").first():
        return asset
    raise MissingError(f"{name} has not been added to this project.")


def give(asset: Asset, user: User) -> Asset:
    """The stored file is not copied."""
    facts = {name: getattr(asset, name) for name in ("name", "kind", "size", "seconds", "peaks", "presets")}
    return Asset.objects.get_or_create(owner=user, hash=asset.hash, defaults=facts)[0]


def unused() -> QuerySet[Asset]:
    """Banks stay, as they are on offer in the list of sounds."""
    return Asset.objects.filter(**{each.name: None for each in Asset._meta.related_objects}, used_in=None).exclude(
        kind="bank"
    )


def pieces(hash: str, start: int = 0) -> Iterator[bytes]:
    with default_storage.open(f"assets/{hash}") as file:
        file.seek(start)
        while piece := file.read(PIECE):
            yield piece


def attach(song: Song) -> Song:
    """Let a stored song's files go with it."""
    stored = (needed.hash for needed in song.needs if default_storage.exists(f"assets/{needed.hash}"))
    song.files = {hash: partial(default_storage.open, f"assets/{hash}") for hash in stored}
    return song


def adopt(owner: User, song: Song) -> None:
    """Store the files that came with a song."""
    sounds = [each.file for each in (*(c.audio for c in song.all(Clip)), *(t.frozen for t in song.tracks)) if each]
    banks = [track.instrument.soundfont for track in song.tracks if isinstance(track.instrument, Sampler)]
    for needed in (needed for needed in song.needs if needed.hash in song.files):
        with song.files[needed.hash]() as content:
            add(owner, needed.name, content, "sound" if needed in sounds else "bank" if needed in banks else "state")
