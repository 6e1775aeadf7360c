"""A song as audio that fits one message."""

import tempfile
from pathlib import Path

from apps.agent.models import Chat
from apps.connectors.voice import sound
from apps.core.errors import RefusedError
from apps.core.tooling import Call
from apps.playback.options import Options
from apps.projects import store
from apps.projects.tools.session import current

MOST_BYTES = 760_000  # in base64, just under the megabyte over which daphne closes a socket
LONGEST_SECONDS, RATE, KILOBITS = 150, 32_000, (128, 96, 64, 48, 32)


def render(chat: Chat) -> tuple[bytes, str]:
    """An MP3 in mono, as a voice message is, at the best bit rate that fits. And a remark if the song was cut short."""
    from apps.playback import deliveries  # numba is slow to import

    project = current(Call(chat.owner, "", "", "", dict(chat.state)))
    if not (song := store.load(project)[0]).end:
        raise RefusedError("The song is empty, so there is nothing to hear yet.")
    is_cut = song.tempo.seconds_at(song.end) > LONGEST_SECONDS
    with tempfile.TemporaryDirectory() as folder:
        options = Options(end=song.tempo.tick_at(LONGEST_SECONDS) if is_cut else None, lufs=-16, bits=16)
        deliveries.export(project, chat.owner, path := Path(folder) / "preview.wav", options, lambda done: None)
        samples = sound.decode(path.read_bytes(), RATE, LONGEST_SECONDS + 30)
    kilobits = next(each for each in KILOBITS if each * 125 * (len(samples) / RATE + 1) < MOST_BYTES)
    return sound.as_mp3(samples, RATE, kilobits), f"The preview has the first {LONGEST_SECONDS} seconds." * bool(is_cut)
