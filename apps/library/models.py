"""What scans found, which everyone shares, and each user's lists. Paths are bytes, as a file's name need not be text."""

import os
from pathlib import Path
from typing import Any

from django.db import models

from apps.accounts.models import User
from apps.core.models import Job
from apps.projects.models import Project

PRESENT = models.Q(is_missing=False)
# A missing song outlives its album and its directory, whose ids are digests and so come back with it.
LOOSE: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}


class Folder(models.Model):
    """One that the owner added."""

    path = models.TextField(unique=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # its latest scan


class Problem(models.Model):
    folder = models.ForeignKey(Folder, models.CASCADE, related_name="problems")
    path = models.TextField()
    cause = models.TextField()


class Group(models.Model):
    """`search` is its folded words. Lists are sorted by it, too."""

    id = models.BigIntegerField(primary_key=True)
    name = models.TextField()
    search = models.TextField()

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["search", "id"], name="%(class)s_in_order")]


class Album(Group):
    pass


class Artist(Group):
    pass


class Directory(Group):
    folder = models.ForeignKey(Folder, models.CASCADE, related_name="directories")
    parent = models.BigIntegerField(db_index=True)  # 0 for a folder itself
    path = models.BinaryField()
    stamp = models.BigIntegerField()  # of all its files when they were last read, or 0


class Song(models.Model):
    directory = models.ForeignKey(Directory, related_name="songs", db_index=False, **LOOSE)
    file = models.BinaryField()
    part = models.SmallIntegerField()  # its number in a CUE sheet, or 0 for a whole file
    stamp = models.BigIntegerField()  # changes with the file, and with the files beside it that describe it
    fingerprint = models.BigIntegerField()  # stays when the file moves
    is_missing = models.BooleanField()
    search = models.TextField()  # title, artists and album, folded, on a line each
    title = models.TextField()
    artists = models.TextField()  # on a line each
    album = models.ForeignKey(Album, null=True, related_name="songs", **LOOSE)
    album_title = models.TextField()
    album_artist = models.TextField()
    genre = models.TextField()
    disc = models.IntegerField()  # this, the track and the year are 0 if unknown
    track = models.IntegerField()
    year = models.IntegerField()
    start = models.FloatField()  # seconds into the file
    seconds = models.FloatField()
    format = models.CharField(max_length=12)
    is_lossless = models.BooleanField()
    rate = models.IntegerField()
    depth = models.IntegerField(null=True)
    track_gain = models.FloatField(null=True)
    track_peak = models.FloatField(null=True)
    album_gain = models.FloatField(null=True)
    album_peak = models.FloatField(null=True)
    has_cover = models.BooleanField()
    has_lyrics = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["directory", "file", "part"], name="one_song_per_part")]
        # Searches and pages read this index alone.
        indexes = [models.Index(fields=["search", "id", "is_missing"], condition=PRESENT, name="song_in_order")]

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(bytes(self.directory.path)), os.fsdecode(bytes(self.file)))

    @property
    def is_hi_res(self) -> bool:
        """Lossless, and beyond a CD's depth or 48 kHz, without falling short of a CD's rate."""
        return self.is_lossless and (self.rate > 48_000 or (self.rate >= 44_100 and (self.depth or 0) > 16))

    @property
    def label(self) -> str:
        return " – ".join(filter(None, [self.artists.replace("\n", ", "), self.title]))


class Credit(models.Model):
    artist = models.ForeignKey(Artist, related_name="credits", **LOOSE)
    song = models.ForeignKey(Song, models.CASCADE, related_name="credits", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["song", "artist"], name="one_credit_per_artist")]


class Playlist(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="playlists")
    name = models.CharField(max_length=200)


class Entry(models.Model):
    playlist = models.ForeignKey(Playlist, models.CASCADE, related_name="entries")
    song = models.ForeignKey(Song, models.CASCADE, related_name="+")
    place = models.IntegerField()


class Favourite(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="favourites")
    song = models.ForeignKey(Song, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "song"], name="one_favourite_per_song")]


class Play(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="plays")
    song = models.ForeignKey(Song, models.CASCADE, related_name="+")
    time = models.DateTimeField(auto_now_add=True)


class Reference(models.Model):
    """What a project's mix is compared with. The measurements are kept, so the song may come and go."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    song = models.ForeignKey(Song, models.SET_NULL, null=True, related_name="+")
    measured = models.JSONField()
