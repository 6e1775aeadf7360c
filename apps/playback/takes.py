"""Recorded audio. Its pieces are stored as they come, so a take whose sender has gone still becomes a clip."""

import io
import tempfile
from datetime import timedelta

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone

from apps.accounts import quotas
from apps.core.errors import EXPECTED, MissingError, RefusedError
from apps.music.edits.recording import PlaceTake
from apps.music.records import Asset, Audio
from apps.playback.models import Take
from apps.projects import assets, writing
from audio_host.sheet import MAX_SECONDS

FRAME_BYTES, QUIET_SECONDS = 8, 5
WEIGHED_BYTES = 2**23  # a take meets the quota at its start and then this often, as adding it up is slow
SIDES = {"left": [0, 0], "right": [1, 1], "both": [0, 1]}


def add(id: int, start: int, rate: int, data: bytes, is_last: bool) -> None:
    """A piece that has arrived before is passed over."""
    if not (take := Take.objects.filter(id=id).first()):
        raise MissingError("That take is over.")
    if len(data) % FRAME_BYTES or start > take.received or (take.received and rate != take.rate):
        raise RefusedError("That piece does not follow the take's last one.")
    if start + len(data) > MAX_SECONDS * rate * FRAME_BYTES:
        raise RefusedError(f"A take lasts at most {MAX_SECONDS // 60} minutes. What came before is kept.")
    if data := data[take.received - start :]:
        if -take.received % WEIGHED_BYTES < len(data):
            quotas.check_storage(take.project.owner, take.received - take.placed + len(data))
        default_storage.delete(name := f"takes/{id}/{take.received}")
        default_storage.save(name, ContentFile(data))
        take.received, take.rate, take.touched = take.received + len(data), rate, timezone.now()
        take.save(update_fields=["received", "rate", "touched"])
    if is_last:
        place(take)


def place(take: Take) -> None:
    """Makes a clip of what has come since the last time. More may still follow, if the sender was only cut off."""
    import soundfile

    at, names = take.placed, []
    if at == take.received:
        return
    with tempfile.TemporaryFile() as file:
        with soundfile.SoundFile(file, "w", take.rate, 2, "PCM_24", format="FLAC") as sound:
            while at < take.received:
                names.append(f"takes/{take.id}/{at}")
                with default_storage.open(names[-1]) as piece:
                    at += len(data := piece.read())
                sound.write(np.nan_to_num(np.frombuffer(data, "<f4")).reshape(-1, 2)[:, SIDES[take.sides]].clip(-1, 1))
        file.seek(0, io.SEEK_SET)
        stored = assets.add(take.project.owner, f"Take {take.id}.flac", file)
    audio = Audio(file=Asset(hash=stored.hash, name=stored.name), seconds=stored.seconds)
    late = take.placed / FRAME_BYTES / take.rate
    edit = PlaceTake(track_id=take.track, start=take.start, loop=take.loop, audio=audio, late=late)
    writing.commit(take.project, writing.Author(take.user, key=f"take {take.id} {take.placed}"), [edit], "record")
    Take.objects.filter(id=take.id).update(placed=at)
    for name in names:
        default_storage.delete(name)


def finish_abandoned() -> None:
    now = timezone.now()
    for take in Take.objects.filter(placed__lt=F("received"), touched__lt=now - timedelta(seconds=QUIET_SECONDS)):
        try:
            place(take)
        except (*EXPECTED, OSError):  # a full disk or quota; the pieces stay
            Take.objects.filter(id=take.id).update(touched=now + timedelta(minutes=5))
    Take.objects.filter(placed=F("received"), touched__lt=now - timedelta(days=1)).delete()
