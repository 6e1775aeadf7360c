"""What the write path checks once it knows what an edit would do."""

import numpy as np
from django.db.models import QuerySet

from apps.core.errors import ForbiddenError, RefusedError, StaleError
from apps.music import rows as packed
from apps.music.patch import Patch, RecordChange, RowsChange
from apps.music.pitch import pitch_name
from apps.music.records import Automation, Clip, Head, Id, Track
from apps.music.song import Song
from apps.music.time import MAX_TICK, Tick, Value
from apps.projects.models import Change, Step
from apps.projects.sketches import in_song_time


class Scope(Value):
    """The tracks and the time that an edit must stay within. Null is all tracks."""

    track_ids: list[Id] | None = None
    start: Tick = 0
    end: Tick = MAX_TICK


class UnseenError(StaleError):
    def __init__(self, message: str, track_id: int) -> None:
        super().__init__(message)
        self.track_id = track_id


def check_locks(before: Song, patch: Patch) -> None:
    for id in patch.track_ids:
        if (track := before.find(Track, id)) and track.locked:
            raise ForbiddenError(f"The user has locked {track}, so nothing was changed. Ask them to unlock it.")


def check_scope(before: Song, after: Song, patch: Patch, scope: Scope) -> None:
    is_timed = (scope.start, scope.end) != (0, MAX_TICK)
    inside = scope.track_ids is None or patch.track_ids <= set(scope.track_ids)
    inside &= all(_record_is_inside(change, scope, is_timed) for change in patch.records)
    for change in patch.rows if is_timed else ():
        if (looped := after.find(Clip, change.clip_id)) and looped.loop:  # its pattern sounds all along it
            inside &= scope.start <= looped.start and looped.end <= scope.end
        removed, added = in_song_time(change, patch, after)
        for rows in (packed.without(removed, added), packed.without(added, removed)):
            inside &= bool(packed.starting(rows, scope.start, scope.end).all())
    if not inside:
        tracks = "any track" if scope.track_ids is None else f"tracks {scope.track_ids}"
        bars = f", {before.meter.describe(scope.start, scope.end)}" if is_timed else ""
        raise ForbiddenError(
            f"The user confined this turn to {tracks}{bars}. This goes beyond that, so nothing was changed."
        )


def _record_is_inside(change: RecordChange, scope: Scope, is_timed: bool) -> bool:
    old, new = change.before or {}, change.after or {}
    differing = {name for name in old | new if old.get(name) != new.get(name)}
    if change.table in (Head.table, Automation.table):
        lanes = [name for name in differing if isinstance(old.get(name, new.get(name)), list)]
        ticks = [
            p["tick"] for n in lanes for a, b in ((old, new), (new, old)) for p in a.get(n, []) if p not in b.get(n, [])
        ]
        is_global = change.table == Head.table and scope.track_ids is not None
        return not is_global and all(scope.start <= tick <= scope.end for tick in ticks)
    if change.table != Clip.table:
        return not is_timed  # a fader or an instrument acts on the whole song
    if (
        not (old or new)["audio"]
        and not new.get("loop")
        and (not old or (differing == {"length"} and new["length"] > old["length"]))
    ):
        return True  # it only makes room for notes, which are checked themselves
    return all(
        scope.start <= side["start"] and side["start"] + side["length"] <= scope.end for side in (old, new) if side
    )


def check_base(after: Song, patch: Patch, later: QuerySet[Change], track_bases: dict[int, int], by_agent: bool) -> None:
    """Refuse to overwrite notes or events that others wrote after the author last saw the song. An agent may not
    fill bars that others have moved, or deleted notes from, either."""
    changes = later.values_list("number", "kind", "shifted_from", "patch", "step_id", "step__undone", named=True)
    patches = [(change, Patch.unpack(change.patch)) for change in changes]
    for ours in patch.rows:
        removed, added = in_song_time(ours, patch, after)
        ids, last = set(removed["id"].tolist()), int(removed["start"].max(initial=-1))
        bars = np.unique(after.meter.numbers_at(added["start"].clip(0)))
        for change, theirs in patches:
            if change.number <= track_bases.get(ours.track_id, 0):
                continue
            if by_agent and change.shifted_from is not None and last >= change.shifted_from:
                step, bar = Step.objects.get(id=change.step_id), after.meter.position(change.shifted_from)
                raise UnseenError(f"Nothing was changed: {step} has moved the bars from {bar} on.", ours.track_id)
            same = [rows for rows in theirs.rows if (rows.kind, rows.track_id) == (ours.kind, ours.track_id)]
            written = {id for rows in same for id in rows.added["id"].tolist()}
            if clashing := ids & written:
                raise _overwriting(
                    after, ours, removed[np.isin(removed["id"], list(clashing))], change.step_id, "changed"
                )
            deleted = {id for rows in same for id in rows.removed["id"].tolist()} - written
            if deleted and by_agent and not change.step__undone and change.kind == Change.Kind.EDIT:
                gone = packed.join(ours.kind, (in_song_time(rows, theirs, after)[0] for rows in same))
                gone = gone[np.isin(gone["id"], list(deleted))]
                if len(unseen := gone[np.isin(after.meter.numbers_at(gone["start"].clip(0)), bars)]):
                    raise _overwriting(after, ours, unseen, change.step_id, "deleted")


def _overwriting(song: Song, ours: RowsChange, unseen: packed.Rows, step_id: int, verb: str) -> UnseenError:
    listed = ", ".join(
        f"{pitch_name(row['pitch']) if ours.kind == 'notes' else packed.lane_name(row['lane'])} "
        f"at {song.meter.position(max(0, int(row['start'])))}"
        for row in unseen[:12]
    )
    track = song.find(Track, ours.track_id) or f"track {ours.track_id}"
    return UnseenError(
        f"Nothing was changed: this would overwrite {len(unseen)} {ours.kind} on {track} "
        f"that {Step.objects.get(id=step_id)} has {verb} since: {listed}.",
        ours.track_id,
    )


def check_frozen(before: Song, after: Song, patch: Patch) -> None:
    """A change to what a frozen track was rendered from would not be heard."""
    ids = {change.track_id for change in patch.rows}
    for change in patch.records:
        old, new = change.before or {}, change.after or {}
        if change.table == "head" and old.get("tempos") != new.get("tempos"):
            ids |= {track.id for track in after.tracks}
        elif change.table == "tracks":
            ids |= change.track_ids if old.get("instrument") != new.get("instrument") else set()
        elif (lane := old | new).get("device_id") or not lane.get("param", "").startswith(("gain", "pan", "send:")):
            ids |= change.track_ids
    for id in ids:
        if (was := before.find(Track, id)) and (track := after.find(Track, id)) and was.frozen and track.frozen:
            raise RefusedError(f"That would not be heard on {track}, which is frozen. Unfreeze it first.")
