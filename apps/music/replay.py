"""Applying a recorded patch to a song that may have moved on: the basis of undo, redo, versions and candidates."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from apps.music import rows as packed
from apps.music.errors import ConflictError
from apps.music.patch import ClashError, Key, Patch, RecordChange, merge
from apps.music.records import PARTS, TABLES, Automation, Clip, Device, Part, Track
from apps.music.rows import DTYPES
from apps.music.song import Song, as_json
from apps.music.timeline import visible


def replay(song: Song, patches: Iterable[Patch]) -> None:
    """Apply the patches and keep every unrelated edit, or raise ConflictError with what stands in the way."""
    for patch in patches:
        conflicts = _replay_records(song, patch) | _replay_rows(song, patch)
        if conflicts := conflicts or _orphans(song, patch):
            raise ConflictError(conflicts)


def _replay_records(song: Song, patch: Patch) -> set[Key]:
    conflicts = set()
    for change in patch.records:
        kind = TABLES[change.table]
        current = song.find(kind, change.id)
        try:
            merged = merge(as_json(current), change.before, change.after)
            if merged is not None:
                song.put(kind.model_validate(merged))
            elif current:
                song.drop(current)
        except ClashError, ValueError:
            conflicts.add((change.table, change.id))
    return conflicts


def _replay_rows(song: Song, patch: Patch) -> set[Key]:
    conflicts: set[Key] = set()
    for change in patch.rows:
        present = song.rows_by_id(change.kind, change.clip_id, change.removed["id"])
        if len(altered := packed.without(change.removed, present)):
            conflicts.update((change.kind, id) for id in altered["id"].tolist())
        elif len(change.added) and not song.find(Clip, change.clip_id):
            conflicts.add((Clip.table, change.clip_id))
        else:
            song.write(change.kind, change.clip_id, change.removed, change.added)
    return conflicts


def _orphans(song: Song, patch: Patch) -> set[Key]:
    """Whatever the patch would leave without the track, clip or device that it stands on, and lanes that it would double."""
    orphans: set[Key] = set()
    for change in patch.records:
        record = song.find(TABLES[change.table], change.id)
        if record is None:
            orphans |= _dependants(song, change)
        elif isinstance(record, Part | Track):
            orphans |= {(kind.table, id) for kind, id in _needs(record) if not song.find(kind, id)}
        if isinstance(record, Automation):
            lanes = song.all(Automation, record.track_id)
            twins = [lane for lane in lanes if (lane.device_id, lane.param) == (record.device_id, record.param)]
            orphans |= {(lane.table, lane.id) for lane in twins if lane.id != record.id}
    return orphans


def _needs(record: Part | Track) -> list[tuple[type[Track] | type[Device], int]]:
    if isinstance(record, Track):
        return [(Track, id) for id in (record.output, *record.sends)]
    needs: list[tuple[type[Track] | type[Device], int]] = [(Track, record.track_id)]
    if isinstance(record, Device) and record.sidechain is not None:
        needs.append((Track, record.sidechain))
    if isinstance(record, Automation) and record.device_id is not None:
        needs.append((Device, record.device_id))
    return needs


def _dependants(song: Song, gone: RecordChange) -> set[Key]:
    if gone.table == Clip.table:
        return {(kind, id) for kind in DTYPES for id in song.rows(kind, gone.id)["id"].tolist()}
    records: list[Part | Track] = [*song.tracks, *(part for kind in PARTS for part in song.all(kind))]
    return {(record.table, record.id) for record in records if (TABLES[gone.table], gone.id) in _needs(record)}


def newly_hidden(song: Song) -> set[Key]:
    """Notes and events that the overlay keeps, but hides by changing the edges of their clip."""
    assert song.source
    before = Song(song.source)
    hidden: set[Key] = set()
    for clip in song.records[Clip.table].values():
        if isinstance(clip, Clip) and (old := before.find(Clip, clip.id)):
            for kind in DTYPES:
                lost = np.setdiff1d(visible(song, old, kind)["id"], visible(song, clip, kind)["id"])
                hidden.update((kind, id) for id in lost.tolist())
    return hidden


def reshapes(later: Patch, restored: Patch) -> bool:
    """Whether a later patch cut or joined a clip so that the restored rows would be hidden or out of place."""
    clips = [change for change in later.records if change.table == Clip.table]
    for change, rows in product(clips, restored.rows):
        if change.id == rows.clip_id and change.before and change.after and len(rows.added):
            old, new = Clip.model_validate(change.before), Clip.model_validate(change.after)
            cut_off = packed.starting(rows.added, new.offset + new.length, old.offset + old.length)
            if (cut_off.any() and not new.loop) or (old.start == new.start and old.offset != new.offset):
                return True
    return False
