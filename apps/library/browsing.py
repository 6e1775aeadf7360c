"""Searching and paging. Each query finds ids in a narrow index, and only one page's rows are then read."""

import os
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from django.db.models import Count, Max, Min, Q, QuerySet
from ninja import Schema
from pydantic import Field

from apps.accounts.models import User
from apps.core import crud
from apps.core.errors import MissingError
from apps.core.text import Line
from apps.library.files.words import fold
from apps.library.models import PRESENT, Album, Artist, Credit, Directory, Song
from apps.music.records import Id

PAGE, MOST_MATCHES, MOST_QUEUED, MOST_WORDS = 100, 1000, 10_000, 8
WEIGHTS = (3, 2, 1)  # of a word in the title, the artists and the album
Ids = Sequence[int] | QuerySet[Any, Any]
Key = Annotated[int, Field(ge=0, lt=2**53)]
Kind = Literal["albums", "artists", "folders"]


class WhichSongs(Schema):
    """Which songs: all, or those of one of these."""

    search: Line = ""
    album: Key | None = None
    artist: Key | None = None
    folder: Key | None = None
    playlist: Id | None = None
    own: Literal["favourites", "history"] | None = None


def present(id: int) -> Song:
    if song := Song.objects.filter(PRESENT, id=id).select_related("directory").first():
        return song
    raise MissingError("That song's file is missing. Scan its folder when it is back.")


def matches(rows: QuerySet[Any], query: str) -> list[int]:
    """Those with every word anywhere in their text, the best first."""
    words = fold(query).split()[:MOST_WORDS]
    rows, whole = rows.order_by("search", "id"), " ".join(words)
    holding = rows.filter(*(Q(search__contains=word) for word in sorted(words, key=len, reverse=True)))
    found = dict(holding.values_list("id", "search")[:MOST_MATCHES])
    if len(found) == MOST_MATCHES:  # those that begin with it must not be crowded out
        beginning = rows.filter(search__gte=whole).values_list("id", "search")[:PAGE]
        found |= {id: text for id, text in beginning if text.startswith(whole)}

    def score(id: int) -> float:
        lines = found[id].split("\n")
        hits = sum(weight for weight, line in zip(WEIGHTS, lines, strict=False) for word in words if word in line)
        is_named = whole == lines[0] or set(lines[0].split()) <= set(words)
        return hits + 4 * is_named + lines[0].startswith(whole) / 2

    return sorted(found, key=score, reverse=True)[:MOST_MATCHES]


def song_ids(user: User, choice: WhichSongs, is_deep: bool = False) -> Ids:
    """`is_deep` takes in the folders below a folder."""
    songs, order = Song.objects.filter(PRESENT), ["search", "id"]
    if choice.playlist:
        entries = crud.find(user.playlists.all(), choice.playlist).entries
        return entries.order_by("place", "id").values_list("song", flat=True)
    if choice.own:
        own = user.favourites if choice.own == "favourites" else user.plays
        return own.order_by("-id").values_list("song", flat=True)
    if choice.album:
        songs, order = songs.filter(album=choice.album), ["disc", "track", "file", "part"]
    elif choice.artist:
        songs, order = songs.filter(credits__artist=choice.artist), ["year", "album", "disc", "track", "search"]
    elif choice.folder and is_deep:
        path = bytes(crud.find(Directory.objects.all(), choice.folder).path).rstrip(os.sep.encode())
        below = Q(directory__path__gt=path + os.sep.encode(), directory__path__lt=path + bytes([ord(os.sep) + 1]))
        songs, order = songs.filter(below | Q(directory=choice.folder)), ["directory__path", "file", "part"]
    elif choice.folder:
        songs, order = songs.filter(directory=choice.folder), ["file", "part"]
    return (
        matches(songs, choice.search) if choice.search.strip() else songs.order_by(*order).values_list("id", flat=True)
    )


def page_of(ids: Ids, offset: int) -> tuple[int, list[int]]:
    """How many there are, and one page of them."""
    return ids.count() if isinstance(ids, QuerySet) else len(ids), list(ids[offset : offset + PAGE])


def group_ids(kind: Kind, search: str, parent: int) -> Ids:
    """`parent` is the artist of albums, or the folder of folders."""
    rows: QuerySet[Any] = {"albums": Album, "artists": Artist, "folders": Directory}[kind]._default_manager.all()
    if search.strip():
        return matches(rows, search)
    if kind == "folders":
        rows = rows.filter(parent=parent)
    elif kind == "albums" and parent:
        rows = rows.filter(id__in=Credit.objects.filter(artist=parent).values("song__album"))
    return rows.order_by("search", "id").values_list("id", flat=True)


def groups(kind: Kind, ids: list[int]) -> list[dict[str, Any]]:
    model = {"albums": Album, "artists": Artist, "folders": Directory}[kind]
    found = {row["id"]: dict(row) for row in model._default_manager.filter(id__in=ids).values()}
    if kind == "albums":
        facts = {"songs": Count("id"), "first_year": Max("year"), "cover": Min("id", filter=Q(has_cover=True))}
        names = {"leader": Max("album_artist"), "first": Min("artists"), "last": Max("artists")}
        rows: Any = Song.objects.filter(PRESENT, album__in=found).values("album").annotate(**facts, **names)
        for row in rows:
            first, last = (row[end].partition("\n")[0] for end in ("first", "last"))
            sole = first if first == last else None  # guests do not make it a compilation
            found[row["album"]] |= {**row, "year": row["first_year"], "artist": row["leader"] or sole}
    elif kind == "artists":
        for id, count in Credit.objects.filter(artist__in=found).values_list("artist").annotate(Count("id")):
            found[id]["songs"] = count
    return [found[id] for id in ids if id in found]
