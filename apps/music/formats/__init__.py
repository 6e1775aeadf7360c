"""Song files, picked by their ending. Readers and writers also return a note for each thing that they could not carry."""

from pathlib import Path

from apps.music.errors import MusicError
from apps.music.formats.midi_in import read_midi
from apps.music.formats.midi_out import write_midi
from apps.music.song import Song

MAX_BYTES = 64 * 2**20
READERS = dict.fromkeys((".mid", ".midi", ".kar", ".rmi"), read_midi)
WRITERS = dict.fromkeys((".mid", ".midi"), write_midi)


def read_song(name: str, data: bytes) -> tuple[Song, list[str]]:
    path = Path(name)
    if path.suffix.lower() not in READERS:
        raise MusicError(f"{path.name}: ATRI reads song files that end in {', '.join(READERS)}.")
    if len(data) > MAX_BYTES:
        raise MusicError(f"{path.name}: a song file is at most {MAX_BYTES // 2**20} MB.")
    try:
        return READERS[path.suffix.lower()](data, path.stem[:200])
    except MusicError as error:
        raise MusicError(f"{path.name}: {error}") from None


def read_path(path: Path) -> tuple[Song, list[str]]:
    with path.open("rb") as file:
        return read_song(path.name, file.read(MAX_BYTES + 1))


def write_song(name: str, song: Song) -> tuple[bytes, list[str]]:
    path = Path(name)
    if path.suffix.lower() not in WRITERS:
        raise MusicError(f"{path.name}: ATRI writes song files that end in {', '.join(WRITERS)}.")
    return WRITERS[path.suffix.lower()](song)
