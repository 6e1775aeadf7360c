"""Song files, picked by their ending. Readers and writers also return a note for each thing that they could not carry."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from apps.music import integrity
from apps.music.errors import MusicError
from apps.music.formats import original
from apps.music.formats.archives import MAX_TEXT, unpacking
from apps.music.formats.bundle import read_bundle, write_bundle
from apps.music.formats.dawproject.reading import read_dawproject
from apps.music.formats.dawproject.writing import write_dawproject
from apps.music.formats.midi_in import read_midi
from apps.music.formats.midi_out import write_midi
from apps.music.song import Song

Read = tuple[Song, list[str]]
MAX_BYTES = 64 * 2**20
MIDI = (".mid", ".midi", ".kar", ".rmi")


def _whole(file: IO[bytes], most: int) -> bytes:
    if len(data := file.read(most + 1)) > most:
        raise MusicError(f"Such a file is at most {most // 2**20} MB.")
    return data


READERS: dict[str, Callable[[IO[bytes], str], list[Read]]] = {
    **dict.fromkeys(MIDI, lambda file, title: [read_midi(_whole(file, MAX_BYTES), title)]),
    ".dawproject": lambda file, title: [read_dawproject(file, title)],
    ".atri": lambda file, title: [read_bundle(file, title)],
    ".json": lambda file, title: [original.read_project(_whole(file, MAX_TEXT))],
    ".zip": lambda file, title: original.read_zip(file),
}
WRITERS = {".mid": write_midi, ".midi": write_midi, ".dawproject": write_dawproject, ".atri": write_bundle}


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        with unpacking():
            yield
    except ValidationError as error:
        first = error.errors()[0]
        raise MusicError(f"{name}: {'.'.join(map(str, first['loc'])) or 'A value'} is wrong: {first['msg']}.") from None
    except MusicError as error:
        raise MusicError(f"{name}: {error}") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MusicError(
            f"{name}: It is damaged, cut off, or not plain JSON: {error.msg.removesuffix(' at')} at {place}."
        ) from None
    except UnicodeDecodeError:
        raise MusicError(f"{name}: It is damaged, or is saved as neither UTF-8 nor UTF-16.") from None
    except ValueError as error:
        raise MusicError(f"{name}: It is damaged or cut off ({str(error)[:200]}).") from None


def _checked(songs: list[Read]) -> list[Read]:
    for song, _ in songs:
        integrity.check(song)
    return songs


def read_songs(name: str, file: IO[bytes]) -> list[Read]:
    """Only the original ATRI's folder holds several. A song's files are read from `file` for as long as it is used."""
    path = Path(name)
    with _naming(path.name):
        if path.suffix.lower() not in READERS:
            raise MusicError(f"ATRI reads song files that end in {', '.join(READERS)}.")
        return _checked(READERS[path.suffix.lower()](file, path.stem[:200]))


@contextmanager
def opened(path: Path, with_files: bool = False) -> Iterator[list[Read]]:
    """`path` may be the original ATRI's folder. `with_files` lets its lone JSON use the sound files that lie beside it."""
    if path.is_dir() or (with_files and path.suffix.lower() == ".json"):
        with _naming(path.name):
            songs = _checked(original.read_folder(path))
        yield songs
    else:
        with path.open("rb") as file:
            yield read_songs(path.name, file)


def read_notes(name: str, file: IO[bytes]) -> Read:
    if Path(name).suffix.lower() not in MIDI:
        raise MusicError(f"{name}: this takes a MIDI file. Import any other as a project.")
    return read_songs(name, file)[0]


def read_path(path: Path) -> Read:
    with path.open("rb") as file:
        return read_notes(path.name, file)
