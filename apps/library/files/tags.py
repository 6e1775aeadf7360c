"""Every kind of tag, as one dictionary with the names that Vorbis comments use."""

import base64
import struct
from collections.abc import Iterator
from importlib import import_module
from typing import IO, Any

import mutagen
from mutagen.apev2 import APEv2
from mutagen.asf import ASFTags
from mutagen.flac import Picture
from mutagen.id3 import ID3
from mutagen.mp4 import MP4Tags
from mutagen.wave import WAVE

from apps.library.files.words import MOST_BYTES
from apps.music.encodings import encoding_of

Tags = dict[str, list[str]]
FRONT = 3  # a picture's type

# The likeliest reader for each ending. Letting mutagen guess would double the time that a file takes.
_ENDINGS = {
    "mp3.MP3": "mp3 mp2",
    "flac.FLAC": "flac",
    "wave.WAVE": "wav",
    "aiff.AIFF": "aiff aif aifc",
    "oggvorbis.OggVorbis": "ogg oga",
    "oggopus.OggOpus": "opus",
    "mp4.MP4": "m4a m4b alac",
    "aac.AAC": "aac",
    "asf.ASF": "wma",
    "monkeysaudio.MonkeysAudio": "ape",
    "wavpack.WavPack": "wv",
    "musepack.Musepack": "mpc",
    "dsf.DSF": "dsf",
}
READERS = {
    ending: getattr(import_module(f"mutagen.{reader.split('.')[0]}"), reader.split(".")[1])
    for reader, endings in _ENDINGS.items()
    for ending in endings.split()
}
_SYNONYMS = {
    "title": "tit2|©nam|inam",
    "artist": "tpe1|©art|author|iart",
    "artists": "wm/artists",
    "album": "talb|©alb|wm/albumtitle|iprd",
    "albumartist": "tpe2|aart|wm/albumartist|album artist|album_artist",
    "tracknumber": "trck|trkn|wm/tracknumber|track|itrk|iprt",
    "discnumber": "tpos|disk|wm/partofset|disc",
    "date": "tdrc|©day|wm/year|year|icrd",
    "originaldate": "tdor|originalyear|wm/originalreleaseyear",
    "genre": "tcon|©gen|wm/genre|ignr",
    "lyrics": "uslt|©lyr|wm/lyrics|unsyncedlyrics|unsynced lyrics",
    "compilation": "tcmp|cpil|wm/iscompilation",
    "cover": "apic|covr|wm/picture|metadata_block_picture|coverart|cover art (front)",
    "syncedlyrics": "sylt",
    **dict.fromkeys(["cuesheet", "itunsmpb", "r128_track_gain", "r128_album_gain"], ""),
    **{f"replaygain_{of}_{what}": "" for of in ("track", "album") for what in ("gain", "peak")},
}
_NAMES = {each: name for name, others in _SYNONYMS.items() for each in (name, *others.split("|")) if each}


def load(file: IO[bytes], name: str) -> Any:
    """mutagen's object. What a file begins with counts for more than its ending."""
    reader, head = READERS[name.rpartition(".")[2].lower()], file.read(128)
    file.seek(0)
    if reader.score("", file, head) > 0:
        try:
            return reader(file)
        except mutagen.MutagenError:
            file.seek(0)
    options = set(READERS.values()) | {import_module("mutagen.oggflac").OggFLAC}
    best = max(options, key=lambda kind: (kind.score("", file, head) > 0, kind is reader))
    file.seek(0)
    return best(file)


def tags_of(audio: Any, file: IO[bytes]) -> Tags:
    """A cover's value is empty: it only shows that there is one."""
    found: list[tuple[str, str | bytes]] = []
    own = _id3_before(file) if type(audio).__name__ == "AAC" else audio.tags
    if isinstance(own, ID3):
        found += _id3(own)
    elif own:
        for key, value in _pairs(own):
            if name := _NAMES.get(key.lower()):
                found.append((name, "" if name == "cover" else _text(value)))
    if isinstance(audio, WAVE):
        known = {name for name, _ in found}
        found += [(name, value) for name, value in _riff_info(file) if name not in known]
    if any(picture.data for picture in getattr(audio, "pictures", ())):
        found.append(("cover", ""))
    unsure = [value for _, value in found if isinstance(value, bytes)]
    encoding = encoding_of(b"\n".join(unsure)) if unsure else ""
    tags: Tags = {}
    for name, value in found:
        text = value.decode(encoding, "replace") if isinstance(value, bytes) else value
        if (text := text.strip("\0\ufeff \t\r\n")) or name == "cover":
            tags.setdefault(name, []).append(text)
    return tags


def _id3_before(file: IO[bytes]) -> ID3 | None:
    file.seek(0)
    return ID3(file) if file.read(3) == b"ID3" and file.seek(0) == 0 else None


def _id3(tags: Any) -> Iterator[tuple[str, str | bytes]]:
    """What is marked as Latin-1 is often in the encoding of the computer that wrote it, so it comes as bytes."""
    for frame in tags.values():
        kind = frame.FrameID
        if not (name := _NAMES.get((frame.desc if kind == "TXXX" else kind).lower())):
            continue
        if kind == "APIC":
            texts = [""]
        elif kind == "SYLT":  # as LRC, if its times are milliseconds
            lines = (
                f"[{at // 60_000}:{at % 60_000 / 1000:06.3f}]" * (frame.format == 2) + line.strip()
                for line, at in frame.text
            )
            texts = ["\n".join(lines)]
        else:
            texts = [frame.text] if kind == "USLT" else list(map(str, frame.text))
        for text in texts:
            yield name, text.encode("latin-1", "replace") if frame.encoding == 0 and not text.isascii() else text


def _pairs(tags: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(tags, MP4Tags):
        for key, values in tags.items():
            yield from ((key.rpartition(":")[2], each) for each in (values if isinstance(values, list) else [values]))
    elif isinstance(tags, APEv2):
        for key, value in tags.items():
            yield from ((key, each) for each in (value if value.kind == 0 else [value.value]))
    elif isinstance(tags, ASFTags):
        yield from ((key, attribute.value) for key, attribute in tags)
    else:
        yield from tags


def _text(value: Any) -> str | bytes:
    if isinstance(value, str):
        return value
    return bytes(value) if isinstance(value, bytes) else str(value[0] if isinstance(value, tuple) else int(value))


def _riff_info(file: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """mutagen reads only a WAV's ID3 chunk."""
    file.seek(12)
    while len(head := file.read(8)) == 8 and head[:4].strip(b"\0"):
        kind, size = struct.unpack("<4sI", head)
        end = file.tell() + size + size % 2
        if kind == b"LIST" and file.read(4) == b"INFO":
            continue  # into its own chunks
        if name := _NAMES.get(kind.decode("latin-1").lower()):
            yield name, file.read(min(size, MOST_BYTES)).partition(b"\0")[0]
        file.seek(end)


def picture_of(audio: Any, file: IO[bytes]) -> bytes | None:
    """The front cover, or else the first picture."""
    own = _id3_before(file) if type(audio).__name__ == "AAC" else audio.tags
    pictures = [(each.type, each.data) for each in getattr(audio, "pictures", []) if each.data]
    if isinstance(own, ID3):
        pictures += [(each.type, each.data) for each in own.getall("APIC")]
    elif own:
        pictures += [_picture(key.lower(), value) for key, value in _pairs(own) if _NAMES.get(key.lower()) == "cover"]
    return min(pictures, key=lambda each: each[0] != FRONT)[1] if pictures else None


def _picture(key: str, value: Any) -> tuple[int, bytes]:
    if key == "metadata_block_picture":
        picture = Picture(base64.b64decode(value))
        return picture.type, picture.data
    if key == "wm/picture":  # its type and size, two strings, and the image
        return value[0], value[-int.from_bytes(value[1:5], "little") :]
    if key == "cover art (front)":  # after a file name
        return FRONT, value.partition(b"\0")[2]
    return FRONT, base64.b64decode(value) if isinstance(value, str) else bytes(value)
