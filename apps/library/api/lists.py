"""Each user's own playlists, favourites and history."""

from typing import Annotated, Any

from django.db import transaction
from django.db.models import Count as CountOf
from django.db.models import F, Max
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request
from apps.core import crud, live
from apps.core.errors import StaleError
from apps.core.text import Count, Line
from apps.library.browsing import MOST_QUEUED, Key
from apps.library.models import Entry, Playlist, Song

router = Router()
HISTORY = 10_000


class PlaylistIn(Schema):
    name: Line


class PlaylistOut(Schema):
    id: int
    name: str
    songs: int = 0


class AddedSongs(Schema):
    songs: Annotated[list[Key], Field(max_length=MOST_QUEUED)]


class MovedSong(Schema):
    """`song` must still be at `index`. A null `to` takes it out."""

    index: Count
    song: Key
    to: Count | None


def _changed(request: Request) -> None:
    live.tell(request.auth, {"type": "library"})


def _playlists(user: Any) -> Any:
    return user.playlists.annotate(songs=CountOf("entries")).order_by("name", "id")


crud.add_routes(router, "/playlists", PlaylistIn, PlaylistOut, _playlists, owned=True)


def _locked(request: Request, id: int) -> Playlist:
    _changed(request)
    return crud.find(request.auth.playlists.select_for_update(), id)


@router.post("/playlists/{int:id}/songs", response={204: None})
@transaction.atomic
def add_to_playlist(request: Request, id: int, body: AddedSongs) -> None:
    playlist, known = _locked(request, id), set(Song.objects.filter(id__in=body.songs).values_list("id", flat=True))
    last = playlist.entries.aggregate(last=Max("place"))["last"] or 0
    places = enumerate((song for song in body.songs if song in known), last + 1)
    Entry.objects.bulk_create(Entry(playlist=playlist, song_id=song, place=place) for place, song in places)


@router.post("/playlists/{int:id}/move", response={204: None})
@transaction.atomic
def move_in_playlist(request: Request, id: int, body: MovedSong) -> None:
    entries = _locked(request, id).entries.order_by("place", "id")
    if not (entry := entries[body.index :].first()) or entry.song_id != body.song:
        raise StaleError("The playlist has changed meanwhile. Try again.")
    if body.to is None:
        entry.delete()
    elif other := entries[body.to :].first():
        entry.place = other.place + (body.to > body.index)
        entries.filter(place__gte=entry.place).update(place=F("place") + 1)
        entry.save()


@router.put("/favourites/{int:id}", response={204: None})
def add_favourite(request: Request, id: int) -> None:
    request.auth.favourites.get_or_create(song=crud.find(Song.objects.all(), id))
    _changed(request)


@router.delete("/favourites/{int:id}", response={204: None})
def remove_favourite(request: Request, id: int) -> None:
    request.auth.favourites.filter(song__id=id).delete()
    _changed(request)


@router.post("/history/{int:id}", response={204: None})
def add_to_history(request: Request, id: int) -> None:
    plays = request.auth.plays
    plays.create(song=crud.find(Song.objects.all(), id))
    if oldest := plays.order_by("-id")[HISTORY:].first():
        plays.filter(id__lte=oldest.id).delete()
    live.tell(request.auth, {"type": "history"})


@router.delete("/history", response={204: None})
def clear_history(request: Request) -> None:
    request.auth.plays.all().delete()
    live.tell(request.auth, {"type": "history"})
