import random
from typing import Annotated, Any, Literal

from django.http import HttpResponse, HttpResponseBase
from ninja import Query, Router, Schema
from pydantic import BaseModel, Field

from apps.accounts.auth import Request
from apps.accounts.models import User
from apps.core import serving
from apps.core.errors import MissingError
from apps.core.text import Count, Line
from apps.library import browsing, extras, mixes
from apps.library.browsing import Key, WhichSongs, present
from apps.library.files.words import artist_id
from apps.library.models import Song

router = Router()
MOST_JOINED = 50
KINDS = {"MP3": "mpeg", "FLAC": "flac", "WAV": "wav", "Ogg": "ogg", "Opus": "ogg", "AAC": "mp4", "ALAC": "mp4"}


class SongArtist(BaseModel):
    id: int
    name: str


class SongOut(BaseModel):
    """Disc, track and year are 0 if unknown. `part` is 0 unless a CUE sheet cuts the song from a longer file."""

    id: int
    title: str
    artists: list[SongArtist]
    album_id: int | None
    album_title: str
    album_artist: str
    directory_id: int
    genre: str
    disc: int
    track: int
    year: int
    part: int
    seconds: float
    format: str
    rate: int
    depth: int | None
    is_lossless: bool
    is_hi_res: bool
    track_gain: float | None
    album_gain: float | None
    has_cover: bool
    has_lyrics: bool
    is_missing: bool
    is_favourite: bool
    is_removable: bool = Field(description="A mix of the user's own or, for the owner, of anyone's")
    stamp: int


class SongPage(BaseModel):
    total: int
    items: list[SongOut]


class MusicGroup(BaseModel):
    id: int
    name: str
    songs: int = 0
    artist: str | None = Field("", description="An album's. Null if it has several")
    year: int = 0
    cover: int | None = Field(None, description="The song whose cover an album has")
    parent: int = 0


class MusicGroups(BaseModel):
    total: int
    items: list[MusicGroup]


class LyricLine(Schema):
    time: float | None
    text: str


def described(user: User, ids: list[int]) -> list[dict[str, Any]]:
    songs, liked = Song.objects.in_bulk(ids), set(user.favourites.filter(song__in=ids).values_list("song", flat=True))
    own = mixes.removable(user, songs.values())
    return [
        vars(song)
        | {"artists": [{"id": artist_id(name), "name": name} for name in song.artists.splitlines()]}
        | {"is_hi_res": song.is_hi_res, "is_favourite": song.id in liked, "is_removable": song.id in own}
        for song in filter(None, map(songs.get, ids))
    ]


def _json(page: BaseModel) -> HttpResponse:
    """Ninja would walk through every field again, which takes longer than the query."""
    return HttpResponse(page.model_dump_json(), "application/json")


@router.get("/songs", response=SongPage)
def list_songs(request: Request, choice: Query[WhichSongs], offset: Count = 0) -> HttpResponse:
    """100 at a time. A search gives its best 1,000."""
    total, ids = browsing.page_of(browsing.song_ids(request.auth, choice), offset)
    return _json(SongPage.model_validate({"total": total, "items": described(request.auth, ids)}))


@router.get("/queue", response=list[int])
def songs_to_queue(
    request: Request, choice: Query[WhichSongs], offset: Count = 0, shuffle: bool = False, deep: bool = False
) -> list[int]:
    """At most 10,000 ids: from `offset` on, or drawn at random from all. `deep` takes in the folders below a folder."""
    ids = browsing.song_ids(request.auth, choice, deep)
    if shuffle:
        return random.sample(every := list(ids), min(len(every), browsing.MOST_QUEUED))
    return list(ids[offset : offset + browsing.MOST_QUEUED])


@router.get("/songs/by-id", response=list[SongOut])
def read_songs(request: Request, ids: Annotated[list[Key], Query(max_length=browsing.PAGE)]) -> list[dict[str, Any]]:
    return described(request.auth, ids)


@router.get("/groups/{kind}", response=MusicGroups)
def list_groups(
    request: Request, kind: browsing.Kind, search: Line = "", parent: Key = 0, offset: Count = 0
) -> HttpResponse:
    total, ids = browsing.page_of(browsing.group_ids(kind, search, parent), offset)
    return _json(MusicGroups.model_validate({"total": total, "items": browsing.groups(kind, ids)}))


@router.get("/groups/{kind}/{id}", response=MusicGroup)
def read_group(request: Request, kind: browsing.Kind, id: Key) -> dict[str, Any]:
    if not (found := browsing.groups(kind, [id])):
        raise MissingError("That is no longer in the library.")
    return found[0]


@router.get("/songs/{int:id}/file")
def song_file(request: Request, id: int) -> HttpResponseBase:
    """As it is on the disk. Takes Range requests."""
    song = present(id)
    try:
        return serving.send(
            request, song.path.open("rb"), f"audio/{KINDS.get(song.format, 'x-' + song.format.lower())}"
        )
    except OSError as error:
        raise MissingError(f"{song.title} cannot be read: {error.strerror}.") from None


@router.get("/stream")
def stream(
    request: Request,
    songs: Annotated[list[Key], Query(min_length=1, max_length=MOST_JOINED)],
    gain: Literal["off", "track", "album"] = "off",
) -> HttpResponseBase:
    """The songs end to end as one WAV file, with ReplayGain. Takes Range requests."""
    from apps.library.streaming import Stream  # PyAV is slow to import

    made = Stream([present(id) for id in songs], gain)
    return serving.ranged(request, made.size, made.read_at, "audio/wav", made.close)


@router.get("/songs/{int:id}/cover")
def song_cover(request: Request, id: int, size: Literal["small", "medium", "large"] = "large") -> HttpResponse:
    song = present(id)
    data = extras.cover(song.path, song.stamp, {"small": 96, "medium": 360, "large": 900}[size])
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@router.get("/songs/{int:id}/lyrics", response=list[LyricLine])
def song_lyrics(request: Request, id: int) -> list[Any]:
    return extras.lyrics_of(present(id))
