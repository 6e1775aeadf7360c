"""From files to the rows that the database will hold."""

import os
import re
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, Any, NamedTuple

from apps.library.files import cues
from apps.library.files.listing import DISC
from apps.library.files.tags import Tags, load, tags_of
from apps.library.files.words import artist_id, decode, digest, searchable

COLUMNS = (
    *("directory_id", "file", "part", "stamp", "fingerprint", "is_missing", "search", "title", "artists", "album_id"),
    *("album_title", "album_artist", "genre", "disc", "track", "year", "start", "seconds", "format", "is_lossless"),
    *("rate", "depth", "track_gain", "track_peak", "album_gain", "album_peak", "has_cover", "has_lyrics"),
)
_FORMATS = {
    "WAVE": "WAV",
    "OggVorbis": "Ogg",
    "OggOpus": "Opus",
    "OggFLAC": "FLAC",
    "MonkeysAudio": "APE",
    "ASF": "WMA",
}
_LOSSLESS = {"FLAC", "WAV", "AIFF", "ALAC", "APE", "WavPack", "DSF"}
_NUMBER, _YEAR, _REAL = re.compile(r"[0-9]{1,6}"), re.compile(r"[0-9]{4}"), re.compile(r"[+-]?\d{1,6}(?:[.,]\d+)?")
_BETWEEN_NAMES = re.compile(r";| / |\0")  # never a bare slash, as in AC/DC
_FFMPEG_NOTE = re.compile(rb"(?:Xing|Info).{116}Lav[cf].{17}(...)", re.DOTALL)
_PCM = (1, 3, 0xFFFE)


class Wanted(NamedTuple):
    directory: int
    path: str  # the directory's
    name: str
    stamp: int
    has_cover: bool  # beside it
    has_lyrics: bool
    cuts: list[cues.Cut]


@dataclass
class Found:
    songs: list[tuple[Any, ...]] = field(default_factory=list)  # in the order of COLUMNS
    credits: list[tuple[int, int, bytes, int]] = field(
        default_factory=list
    )  # artist, and the song's first three columns
    albums: dict[int, tuple[str, str]] = field(default_factory=dict)  # name and search
    artists: dict[int, tuple[str, str]] = field(default_factory=dict)
    problems: list[tuple[int, str, str]] = field(default_factory=list)  # directory, path and cause


def shown(path: str) -> str:
    return path if path.isascii() else os.sep.join(decode(os.fsencode(part)) for part in path.split(os.sep))  # noqa: PTH118, PTH206


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return str(error) if type(error) is ValueError else f"It is damaged, or is not music ({error or 'cut short'})."


def read(batch: list[Wanted]) -> Found:
    found = Found()
    for wanted in batch:
        path = wanted.path + os.sep + wanted.name
        try:
            with open(path, "rb", 2**13) as file:  # noqa: PTH123  (pathlib would take a tenth of a scan)
                _read(found, wanted, file)
        except Exception as error:  # whatever a damaged file makes a parser do, the scan goes on
            found.problems.append((wanted.directory, shown(path), cause_of(error)))
    return found


def _read(found: Found, wanted: Wanted, file: IO[bytes]) -> None:
    audio = load(file, wanted.name)
    tags, sound = tags_of(audio, file), _sound(audio)
    length = _aac_seconds(audio, tags, file) if sound[0] == "AAC" else audio.info.length
    if sound[0] == "MP3":
        length -= _ffmpeg_padding(audio.info.frame_offset, file) / sound[2]
    if not (0 < length < 1e7 and 0 < sound[2] < 2**31):
        raise ValueError("It holds no sound.")
    cuts = wanted.cuts
    if not cuts and "cuesheet" in tags:
        with suppress(ValueError):
            cuts = next(iter(cues.parse(tags["cuesheet"][0]).values()))
    if len(cuts := [cut for cut in cuts if cut.start < length]) < 2:
        return _add(found, wanted, file, 0, (cuts[0].tags if cuts else {}) | tags, 0, length, sound)
    # The whole file's title is the album's, and so is its gain.
    shared = {name: each for name, each in tags.items() if name not in ("title", "lyrics", "syncedlyrics", "artists")}
    shared = {name.replace("_track_", "_album_"): each for name, each in shared.items()}
    for part, (cut, end) in enumerate(zip(cuts, [*(cut.start for cut in cuts[1:]), length], strict=True), 1):
        _add(found, wanted, file, part, shared | cut.tags, cut.start, end - cut.start, sound)


def _sound(audio: Any) -> tuple[str, bool, int, int | None]:
    """Format, whether it is lossless, rate and depth."""
    kind, info = type(audio).__name__, audio.info
    format = ("ALAC" if info.codec == "alac" else "AAC") if kind == "MP4" else _FORMATS.get(kind, kind)
    is_lossless = format in _LOSSLESS or "Lossless" in getattr(info, "codec_type", "")
    is_lossless &= getattr(info, "audio_format", 1) in _PCM
    depth = getattr(info, "bits_per_sample", None) if is_lossless else None
    return format, is_lossless, getattr(info, "sample_rate", 48_000), depth


def _aac_seconds(audio: Any, tags: Tags, file: IO[bytes]) -> float:
    """Without the encoder's padding, which would be a gap in an album."""
    with suppress(LookupError, ValueError, struct.error):
        if "itunsmpb" in tags:
            return int(tags["itunsmpb"][0].split()[3], 16) / audio.info.sample_rate or audio.info.length
        if type(audio).__name__ == "MP4":
            head = _movie_head(file)
            version, count, skipped = struct.unpack_from(">4xB3xI4xi", head, head.index(b"elst"))
            if (version, count) == (0, 1) and 0 < skipped < 8192:
                return audio.info.length - skipped / audio.info.sample_rate
    return audio.info.length


def _movie_head(file: IO[bytes]) -> bytes:
    """The start of an MP4's index, with its list of edits, which mutagen does not read."""
    file.seek(0)
    while True:
        size, kind = struct.unpack(">I4s", file.read(8))
        if kind == b"moov" or size < 8:
            return file.read(512)
        file.seek(size - 8, os.SEEK_CUR)


def _ffmpeg_padding(first_frame: int, file: IO[bytes]) -> int:
    """Samples. mutagen leaves out those that LAME notes in an MP3's first frame, but not those that FFmpeg does."""
    file.seek(first_frame)
    if not (noted := _FFMPEG_NOTE.search(file.read(192))):
        return 0
    return sum(divmod(int.from_bytes(noted[1]), 2**12))


def _add(
    found: Found,
    wanted: Wanted,
    file: IO[bytes],
    part: int,
    tags: Tags,
    start: float,
    seconds: float,
    sound: tuple[Any, ...],
) -> None:
    title, album = _line(tags, "title"), _line(tags, "album")
    artists = _names(tags, "artists") or _names(tags, "artist")
    leaders = _names(tags, "albumartist")
    disc, track = _whole(tags, "discnumber", _NUMBER), _whole(tags, "tracknumber", _NUMBER)
    if title:
        fingerprint = digest(title, artists, album, disc, track, round(seconds, 1), sound[0])
    else:
        file.seek(file.seek(0, 2) // 2)
        fingerprint = digest(part, seconds, zlib.crc32(file.read(8192)))
        title = shown(wanted.name).rpartition(".")[0] + f" {part}" * bool(part)
    year = _whole(tags, "date", _YEAR) or _whole(tags, "originaldate", _YEAR)
    album_id = None
    if album:
        album_id, of_place = _album(album, leaders, wanted.path)
        disc = disc or of_place
        if album_id not in found.albums:
            found.albums[album_id] = album, searchable(album, " ".join(leaders or artists))
    key = wanted.directory, os.fsencode(wanted.name), part
    for id, name in {artist_id(name): name for name in (*leaders, *artists)}.items():
        found.credits.append((id, *key))
        if id not in found.artists:
            found.artists[id] = name, searchable(name)
    search = searchable(title, " ".join(dict.fromkeys([*artists, *leaders])), album)
    found.songs.append(
        (
            *(*key, wanted.stamp, fingerprint, False, search, title, "\n".join(artists), album_id, album),
            *(", ".join(leaders), ", ".join(_names(tags, "genre")), disc, track, year),
            *(start, seconds, *sound, *_gain(tags, "track"), *_gain(tags, "album")),
            wanted.has_cover or "cover" in tags,
            wanted.has_lyrics or "lyrics" in tags or "syncedlyrics" in tags,
        )
    )


@lru_cache(64)
def _album(title: str, leaders: tuple[str, ...], directory: str) -> tuple[int, int]:
    """Its id, and the disc that the directory is named for. Without an album artist, only its place tells it apart."""
    above, _, last = directory.rpartition(os.sep)
    place, disc = (above, int(found[1])) if (found := DISC.match(last)) else (directory, 0)
    return digest(title.casefold(), [name.casefold() for name in leaders] or place), disc


def _clean(text: str) -> str:
    return " ".join(text[:500].replace("\0", " ").split())


def _line(tags: Tags, name: str) -> str:
    return _clean(tags[name][0]) if name in tags else ""


def _names(tags: Tags, name: str) -> tuple[str, ...]:
    return _split(*tags[name]) if name in tags else ()


@lru_cache(64)  # the songs of an album repeat them
def _split(*values: str) -> tuple[str, ...]:
    names = (_clean(each) for value in values for each in _BETWEEN_NAMES.split(value))
    return tuple(dict.fromkeys(filter(None, names)))[:50]


def _whole(tags: Tags, name: str, pattern: re.Pattern[str]) -> int:
    return int(found[0]) if name in tags and (found := pattern.search(tags[name][0])) else 0


def _real(tags: Tags, name: str) -> float | None:
    return float(found[0].replace(",", ".")) if name in tags and (found := _REAL.match(tags[name][0])) else None


def _gain(tags: Tags, of: str) -> tuple[float | None, float | None]:
    """Decibels to ReplayGain's level, and the peak. Opus counts in 256ths, to a level 5 dB lower."""
    opus = _real(tags, f"r128_{of}_gain")
    gain = _real(tags, f"replaygain_{of}_gain") if opus is None else opus / 256 + 5
    return gain, None if gain is None else _real(tags, f"replaygain_{of}_peak")
