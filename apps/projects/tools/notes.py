from typing import Annotated, Literal

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import tool
from apps.core.tooling import Call
from apps.music.edits.base import Pitch, Velocity
from apps.music.edits.batch import Batch, Operation
from apps.music.edits.diff import Change, Diff
from apps.music.edits.notes import AddNotes, NewNote, WriteScore
from apps.music.selection import Quarters, Selection, ticks
from apps.music.time import MAX_TICK, QUARTER, Value
from apps.projects.tools.session import TrackId, commit, read


class Note(Value):
    pitch: Pitch
    start: Quarters
    duration: Annotated[float, Field(gt=0, le=MAX_TICK // QUARTER)]
    velocity: Velocity = 96

    def in_ticks(self) -> NewNote:
        return NewNote(
            start=ticks(self.start), length=max(1, ticks(self.duration)), pitch=self.pitch, velocity=self.velocity
        )


@tool("song")
def midi_write(
    call: Call,
    track_id: TrackId,
    score: str | None = None,
    notes: Annotated[
        list[Note] | None, Field(description="Only for what score cannot say. In quarter notes from 0")
    ] = None,
    mode: Literal["replace", "append"] = "replace",
    start: Annotated[Quarters | None, Field(description="With end, the range that notes replace")] = None,
    end: Quarters | None = None,
) -> str:
    """Write music on one track as score text. Each line names its bars, from 1. Middle C is C4. // starts a comment.
    Notes:  1: C2/8 C2 r Eb2 G2/4 Bb1 | F#2/2. A2/4      5-8: v80 [C4 Eb4 G4]/2 {Abmaj7} | {Fm9}/1
    Items follow one another: a note, [notes together], {chord symbol}, r (rest). | goes to the next bar; no note may start past its bar's end.
    After an item, in this order: a length (/4, dotted /8., triplet /8t, tied /2+8, or beats *1.5), ! (accent), x4 (repeat), with no spaces: C2/8!x4.
    v90 sets velocity, 60% how much of its length a note sounds, @3.5 goes to that beat. These and the length last to the end of the line; a line starts at /4 v96 100%.
    Bars: "9:" runs on with each |. "9-16:" repeats the line to fill those bars. "1-3,7:" starts afresh in each part. Lines add to one another.
    Drums:  1-8 kick: v110 x... ..x. x... ....   Steps share the bar: its beats times 1, 2, 3, 4, 6 or 8. x hit, X accent, o soft, . silence.
    Drum names: kick rim snare clap hat pedal open tom1 tom2 tom3 crash ride bell tamb cowbell shaker bongo1 bongo2 slap conga1 conga2 clave block triangle, or a pitch.
    Copies:  9-16 = 1-4      12 = 11 -2  (transposed)
    Expression:  9-12 cc11: 40 110 60  (a ramp; also pressure, and bend in semitones)   9-12 vel: 60 120  (hairpin, %)   1-8 sustain: 1 3  (pedal, retaken on these beats)
    "swing 62" or "swing16 56" swings the lines after it.
    replace removes the notes that start in the named bars first ("9-12: r" clears them); a drum or expression line replaces only its own drum or lane."""
    if (score is None) == (notes is None):
        raise RefusedError("Give either score or notes.")
    if score is not None:
        if start is not None or end is not None:
            raise RefusedError("Leave out start and end: each line of a score names its own bars.")
        return commit(call, [WriteScore(track_id=track_id, score=score, replace=mode == "replace")])
    new = [note.in_ticks() for note in notes or ()]
    first = min((note.start for note in new), default=0) if start is None else ticks(start)
    last = min(max((note.start + note.length for note in new), default=0), MAX_TICK) if end is None else ticks(end)
    return commit(call, [AddNotes(track_id=track_id, notes=new, replace=(first, last) if mode == "replace" else None)])


@tool("song")
def midi_diff(
    call: Call, track_id: TrackId, operations: Annotated[list[Change], Field(min_length=1, max_length=2000)]
) -> str:
    """Make exact changes to single notes and events, all or none. update and delete pick by id (from midi_inspect), or else
    by start with pitch or controller. Curves take points as [start, value]. A bend's value is -8192 to 8191."""
    return commit(call, [Diff(track_id=track_id, changes=operations)])


@tool("song")
def midi_batch_edit(
    call: Call,
    operations: Annotated[list[Operation], Field(min_length=1, max_length=50)],
    track_id: TrackId | None = None,
    selection: Selection | None = None,
    all_tracks: bool = False,
    dry_run: bool = False,
) -> str:
    """Transform what a selection picks, on track_id, selection.track_ids or all_tracks. Each op and its keys:
    velocity_set velocity; velocity_scale factor, offset; velocity_humanize amount, seed; velocity_accent amount with pattern, or every and offset.
    velocity_shape and the curves (cc_curve takes controller): shape with from and to, or min and max; peak_at, cycles, phase; or points as [start, value].
    cc_clear controller; event_clear. quantize grid (0.25 is a sixteenth), strength 0-1; swing amount (62), grid; humanize offset, amount, seed.
    transpose semitones (all_tracks leaves drums alone); move offset; legato; articulate articulation; delete."""
    selection, song = selection or Selection(), read(call)
    if track_id is None and selection.track_ids is None and not all_tracks:
        raise RefusedError("Say which tracks: give track_id, selection.track_ids or all_tracks.")
    tracks = [track for track in selection.tracks(song, track_id) if track.kind == "instrument"]
    spares_drums = track_id is None and selection.track_ids is None
    return commit(
        call,
        [
            Batch(
                track_ids=[track.id for track in tracks],
                selection=selection,
                operations=operations,
                spares_drums=spares_drums,
            )
        ],
        dry_run,
    )
