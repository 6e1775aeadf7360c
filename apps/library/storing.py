"""A scan's writes. They are plain SQL where making a model for each row would take longer than reading its file."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, Max, OuterRef

from apps.accounts.models import User
from apps.core import live
from apps.library.files.reading import COLUMNS, Found, shown
from apps.library.files.words import searchable
from apps.library.models import (
    PRESENT,
    Album,
    Artist,
    Credit,
    Directory,
    Entry,
    Favourite,
    Folder,
    Play,
    Reference,
    Song,
)

CHUNK = 500


def chunks(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[at : at + CHUNK] for at in range(0, len(ids), CHUNK))


def _many(sql: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)


def _upsert(table: str, columns: Sequence[str], keys: int, rows: Sequence[Sequence[Any]]) -> None:
    """The first `keys` columns tell rows apart."""
    names = [f'"{name}"' for name in columns]
    changes = ", ".join(f"{name} = excluded.{name}" for name in names[keys:])
    insert = f"INSERT INTO library_{table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    _many(f"{insert} ON CONFLICT ({', '.join(names[:keys])}) DO UPDATE SET {changes}", rows)


def enter_directories(folder: Folder, entered: list[tuple[int, int, str]]) -> None:
    named = ((id, parent, path, shown(path.rpartition(os.sep)[2] or path)) for id, parent, path in entered)
    rows = [(id, folder.id, parent, os.fsencode(path), name, searchable(name), 0) for id, parent, path, name in named]
    _upsert("directory", ("id", "folder_id", "parent", "path", "name", "search", "stamp"), 1, rows)


def stamp_directories(stamps: dict[int, int]) -> None:
    _many("UPDATE library_directory SET stamp = %s WHERE id = %s", [(stamp, id) for id, stamp in stamps.items()])


def _lose(songs: Any) -> None:
    Credit.objects.filter(song__in=songs).delete()
    songs.update(is_missing=True)


def replace_songs(stale: list[int], found: Found) -> None:
    """A song that is read again keeps its id."""
    for ids in chunks(stale):
        _lose(Song.objects.filter(id__in=ids))
    _upsert("song", COLUMNS, 3, found.songs)
    for table, groups in (("album", found.albums), ("artist", found.artists)):
        _upsert(table, ("id", "name", "search"), 1, [(id, *each) for id, each in sorted(groups.items())])
    song = "FROM library_song WHERE directory_id = %s AND file = %s AND part = %s"
    _many(f"INSERT INTO library_credit (artist_id, song_id) SELECT %s, id {song} ON CONFLICT DO NOTHING", found.credits)


def lose_directories(gone: Sequence[int]) -> None:
    """Their songs stay in everyone's lists, marked as missing."""
    for ids in chunks(gone):
        with transaction.atomic():
            _lose(Song.objects.filter(PRESENT, directory__in=ids))
            Directory.objects.filter(id__in=ids).delete()


def tidy() -> None:
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        with connection.cursor() as cursor:  # or its index could not answer alone until the next autovacuum
            cursor.execute(
                "VACUUM ANALYZE library_song, library_album, library_artist, library_credit, library_directory"
            )
    if Song.objects.exclude(PRESENT).exists():
        _follow_moves()
    Album.objects.exclude(Exists(Song.objects.filter(PRESENT, album=OuterRef("id")))).delete()
    Artist.objects.exclude(Exists(Credit.objects.filter(artist=OuterRef("id")))).delete()
    announce()


def _follow_moves() -> None:
    """A missing song that is found elsewhere hands over its place in playlists, favourites, history and projects."""
    missing, present = Song.objects.exclude(PRESENT), Song.objects.filter(PRESENT)
    twins = present.filter(fingerprint__in=missing.values("fingerprint"))
    heirs = dict(twins.values_list("fingerprint").annotate(Max("id")))
    moved = {id: heirs[mark] for id, mark in missing.values_list("id", "fingerprint") if mark in heirs}
    for ids in chunks(list(moved)):
        with transaction.atomic():
            for model in (Entry, Play, Reference):
                for id in set(model.objects.filter(song__in=ids).values_list("song", flat=True)):
                    model.objects.filter(song=id).update(song=moved[id])
            liked = Favourite.objects.filter(song__in=ids).order_by("id")
            again = [Favourite(user_id=each.user_id, song_id=moved[each.song_id]) for each in liked]
            Favourite.objects.bulk_create(again, ignore_conflicts=True)
            missing.filter(id__in=ids).only("id").delete()


def forget_missing() -> None:
    missing = Song.objects.exclude(PRESENT)
    for ids in chunks(list(missing.values_list("id", flat=True))):
        missing.filter(id__in=ids).only("id").delete()
    announce()


def announce() -> None:
    for user in User.objects.only("id"):
        live.tell(user, {"type": "library"})
