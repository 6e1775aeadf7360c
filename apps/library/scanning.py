"""Brings the database level with a folder. Only directories whose stamp has changed are looked into."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction

from apps.core.errors import RefusedError
from apps.core.jobs import Working
from apps.core.text import storable
from apps.library import storing
from apps.library.files import cues
from apps.library.files.listing import Listing, list_directory, stem
from apps.library.files.pool import read_all
from apps.library.files.reading import Found, Wanted, cause_of, shown
from apps.library.files.words import digest, read_text
from apps.library.folders import private_folders
from apps.library.models import PRESENT, Folder, Problem, Song

BATCH = 500  # files to a transaction


@dataclass
class Progress:
    """What is settled once a batch is stored."""

    entered: list[tuple[int, int, str]] = field(default_factory=list)  # a directory, its parent and its path
    finished: dict[int, int] = field(default_factory=dict)  # directories' stamps
    stale: list[int] = field(default_factory=list)  # songs whose file has changed or gone
    files: int = 0


class Scan:
    def __init__(self, folder: Folder, progress: Callable[[float], None] = lambda share: None) -> None:
        self.folder, self.progress = folder, progress
        self.stamps = dict(folder.directories.values_list("id", "stamp"))
        self.troubled: set[int] = set()  # directories that the next scan looks into again
        self.failure = ""

    def run(self) -> list[str]:
        self.folder.problems.all().delete()
        changed, gone, files = self.survey()
        done = read = 0
        told = time.monotonic()
        try:
            with closing(read_all(self.batches(changed), files)) as results:
                for found, progress in results:
                    self.store(found, progress)
                    done, read = done + progress.files, read + len(found.songs)
                    self.progress(min(1, done / (files or 1)))
                    if time.monotonic() > told + 2:
                        storing.announce()
                        told = time.monotonic()
            storing.lose_directories(gone)
        finally:
            if changed or gone:
                storing.tidy()
        if self.failure:
            raise RefusedError(
                f"{self.folder.path} cannot be read: {self.failure} Its songs are missing until it is back."
            )
        songs, problems = Song.objects.filter(PRESENT, directory__folder=self.folder), self.folder.problems.count()
        return [f"Songs: {songs.count():,}. New or changed: {read:,}. Unreadable: {problems:,}."]

    def survey(self) -> tuple[list[tuple[int, int, str]], list[int], int]:
        """The directories that have changed, those that have gone, and how many files the former hold."""
        changed, files, gone = [], 0, set(self.stamps)
        others = (each.stat() for each in private_folders() if each.exists() and str(each) != self.folder.path)
        visited = {(status.st_dev, status.st_ino) for status in others}
        links: list[tuple[str, int]] = []
        waiting = [(self.folder.path, 0)]
        empty: dict[int, tuple[int, str, int]] = {}  # these count only once music turns up below them
        while waiting or links:
            self.progress(0)
            path, parent = (waiting or links).pop()  # links last, so that a directory goes by its real name
            id = digest(os.fsencode(path))
            try:
                status = os.stat(path)  # noqa: PTH116
                if status.st_ino and (status.st_dev, status.st_ino) in visited:
                    continue
                visited.add((status.st_dev, status.st_ino))
                listing = list_directory(path)
            except OSError as error:
                self.complain(id, shown(path), cause_of(error))
                self.failure = self.failure if parent else cause_of(error)
                continue
            for below in sorted(listing.directories, reverse=True):
                (links if os.path.islink(below) else waiting).append((below, id))  # noqa: PTH114
            empty[id] = parent, path, listing.stamp
            while listing.songs and id in empty:
                parent, path, stamp = empty.pop(id)
                gone.discard(id)
                if self.stamps.get(id) != stamp:
                    changed.append((id, parent, path))
                    files += len(listing.songs) * (path == listing.path)
                id = parent
        return changed, list(gone), files

    def batches(self, changed: list[tuple[int, int, str]]) -> Iterator[tuple[list[Wanted], Progress]]:
        batch: list[Wanted] = []
        progress = Progress()
        for id, parent, path in changed:
            listing = Listing(path)
            with suppress(OSError):  # it went a moment ago
                listing = list_directory(path)
            progress.entered.append((id, parent, path))
            known: dict[str, list[tuple[int, int]]] = {}
            if id in self.stamps:
                for file, song, stamp in Song.objects.filter(PRESENT, directory=id).values_list("file", "id", "stamp"):
                    known.setdefault(os.fsdecode(bytes(file)), []).append((song, stamp))
            cuts, cover = self.cuts(id, listing), listing.images.get(listing.cover or "")
            for name in sorted(listing.songs):
                has_lyrics, own, songs = stem(name) in listing.lyrics, cuts.get(name, []), known.pop(name, [])
                stamp = digest(listing.songs[name], cover, has_lyrics, own)
                progress.files += 1
                if not songs or songs[0][1] != stamp:
                    progress.stale += [song for song, _ in songs]
                    batch.append(Wanted(id, path, name, stamp, bool(cover), has_lyrics, own))
                if progress.files == BATCH:
                    yield batch, progress
                    batch, progress = [], Progress()
            progress.stale += [song for songs in known.values() for song, _ in songs]
            progress.finished[id] = listing.stamp
        yield batch, progress

    def cuts(self, id: int, listing: Listing) -> dict[str, list[cues.Cut]]:
        """By file. A sheet often names the WAV that the album was before it was packed."""
        cuts: dict[str, list[cues.Cut]] = {}
        by_stem = {stem(name): name for name in listing.songs} if listing.cues else {}
        for name in sorted(listing.cues):
            try:
                sheet = cues.parse(read_text(Path(listing.path, name)))
                for file, own in sheet.items():
                    namesake = by_stem.get(stem(name)) if len(sheet) == 1 else None
                    if meant := file if file in listing.songs else by_stem.get(stem(file), namesake):
                        cuts[meant] = own
                    elif len(own) > 1:
                        raise ValueError(f"It is for {file}, which is not beside it.")
            except (OSError, ValueError) as error:
                self.complain(id, shown(listing.path + os.sep + name), cause_of(error))
        return cuts

    def complain(self, directory: int, path: str, cause: str) -> None:
        self.troubled.add(directory)
        Problem.objects.create(folder=self.folder, path=path, cause=storable(cause[:500]))

    @transaction.atomic
    def store(self, found: Found, progress: Progress) -> None:
        if not Folder.objects.select_for_update().filter(id=self.folder.id).exists():
            raise RefusedError("The folder was taken out of the library.")
        for problem in found.problems:
            self.complain(*problem)
        storing.enter_directories(self.folder, progress.entered)
        storing.replace_songs(progress.stale, found)
        storing.stamp_directories({id: stamp for id, stamp in progress.finished.items() if id not in self.troubled})


def run(work: Working, folder: int) -> list[str]:
    if not (found := Folder.objects.filter(id=folder).first()):
        raise RefusedError("The folder was taken out of the library.")
    return Scan(found, work.progress).run()
