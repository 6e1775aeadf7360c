"""Alternatives that leave the song untouched. Each is a patch, which only a person can adopt."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict

from django.db import transaction

from apps.core import live
from apps.core.errors import ForbiddenError, StaleError
from apps.music import timeline
from apps.music.edits.base import Edit
from apps.music.errors import ConflictError
from apps.music.patch import Key, Patch
from apps.music.replay import replay
from apps.music.song import Song, Source
from apps.projects import history, store, writing
from apps.projects.models import Candidate, Change, Project, Step
from apps.projects.sketches import Sketch, sketches
from apps.projects.writing import Author, Outcome, Work

ADOPTED = "candidate "  # with its id, the group of the step that adopted one whole


def part_of(candidate: Candidate, track_ids: Collection[int] | None = None) -> Patch:
    patch = Patch.unpack(candidate.patch)
    if track_ids is None:
        return patch
    records = [change for change in patch.records if change.track_ids.intersection(track_ids)]
    return Patch(records, [change for change in patch.rows if change.track_id in track_ids])


def lay_over(song: Song, candidate: Candidate, track_ids: Collection[int] | None = None) -> Song:
    """Show the candidate in an overlay, or name the newer edits that stand in its way."""
    patch = part_of(candidate, track_ids)
    later = candidate.project.changes.filter(number__gt=candidate.base).select_related("step__author")
    drawn = sketches(patch, song) if later.exists() else []
    shifts = later.filter(shifted_from__lt=max((sketch.end for sketch in drawn), default=0))
    if shift := shifts.exclude(step__undone=True, step__made_at__gt=candidate.base).first():
        raise _conflict(candidate, [shift])
    try:
        if arrivals := _arrivals(song, candidate, patch, drawn):
            raise ConflictError(arrivals)
        replay(song, [patch])
    except ConflictError as conflict:
        raise _conflict(candidate, [c for c in later if conflict.keys & Patch.unpack(c.patch).keys()]) from None
    return song


def _conflict(candidate: Candidate, changes: list[Change]) -> StaleError:
    steps = list(dict.fromkeys(str(change.step) for change in changes))
    return StaleError(f'"{candidate.name}" conflicts with newer work: {", ".join(steps[-3:]) or "a later edit"}.')


def _arrivals(song: Song, candidate: Candidate, patch: Patch, drawn: list[Sketch]) -> set[Key]:
    """Notes that have come into the candidate's bars since, and would sound on top of its own."""
    there = set[int]()
    for sketch in drawn:
        there.update(timeline.read(song, sketch.track_id, "notes", (sketch.start, sketch.end))["id"].tolist())
    there -= {id for change in patch.rows for id in change.removed["id"].tolist()}
    is_new: dict[int, bool] = {}
    if there:
        for later in candidate.project.changes.filter(number__gt=candidate.base).order_by("number"):
            changes = Patch.unpack(later.patch).rows
            added, removed = (
                {id for c in changes for id in getattr(c, side)["id"].tolist()} for side in ("added", "removed")
            )
            is_new = {id: id not in removed for id in there & (added | removed)} | is_new
    return {("notes", id) for id, new in is_new.items() if new}


def view(source: Source, candidate: Candidate) -> Song:
    return lay_over(Song(source), candidate)


def audition(source: Source, candidate: Candidate) -> tuple[Song, Step | None]:
    """As `view` or, where only the adoption of a rival is in the way, with that step taken back."""
    try:
        return view(source, candidate), None
    except StaleError:
        track_ids = part_of(candidate).track_ids
        adoptions = candidate.project.steps.filter(group__startswith=ADOPTED, undone=False, moved_at__gt=candidate.base)
        for step in adoptions.exclude(group=f"{ADOPTED}{candidate.id}").order_by("-moved_at"):
            if track_ids.intersection(step.track_ids) or not (track_ids and step.track_ids):
                with suppress(StaleError):
                    history.reverse(song := Song(source), step)
                    return lay_over(song, candidate), step
        raise


@transaction.atomic
def extend(candidate: Candidate, author: Author, edits: Sequence[Edit], dry_run: bool = False) -> Outcome:
    """The write path, with its checks, ending in the candidate instead of the song."""
    project = store.lock(candidate.project)
    project.check_editor(author.user)
    source = store.StoredSong(project)
    song = view(source, candidate)
    answer = writing.apply_edits(song, edits)
    patch = song.patch()
    writing.check(project, author, Song(source), song, patch)
    if not dry_run:
        Project.objects.filter(id=project.id).update(counters=asdict(song.counters))  # its ids stay reserved
        candidate.patch, candidate.base = patch.pack(), project.revision
        candidate.save()
        announce(project)
    return Outcome(project.revision, answer, patch)


@transaction.atomic
def adopt(candidate: Candidate, author: Author, track_ids: Collection[int] | None, rival: int | None) -> Outcome:
    """`rival` is a step to undo first."""
    if author.agent:
        raise ForbiddenError("Only the user adopts a candidate.")
    if rival:
        history.undo(candidate.project, Author(author.user, key=f"rival {author.key}"[:200]), rival)

    def work(project: Project, song: Song) -> Work:
        lay_over(song, candidate, track_ids)
        return f'Adopted "{candidate.name}".', lambda: writing.step_for(project, author, candidate.name)

    return writing.transact(candidate.project, author, Change.Kind.EDIT, work)


def announce(project: Project) -> None:
    live.tell(project, {"type": "candidates"})
