"""Finding the swing in played notes, so that they can be read back as straight ones under a `swing` line."""

from fractions import Fraction

import numpy as np

from apps.music.rows import Rows
from apps.music.score.notes import Note, Swing
from apps.music.time import QUARTER, Bar, MeterMap


def swing_of(notes: Rows, meter: MeterMap) -> Swing | None:
    """The swing by which every note starts on a pair's first or second half."""
    for pair in (QUARTER, QUARTER // 2):
        late = np.unique((notes["start"] - meter.edges_at(notes["start"])[0]) % pair)
        late = late[late > 0]
        if len(late) == 1 and 52 <= (percent := round(100 * int(late[0]) / pair)) <= 72:
            return Swing(pair, Fraction(percent, 100))
    return None


def straightened(note: Note, swing: Swing, bar: Bar, is_drums: bool) -> Note:
    """The note as it would be written. It sounds for the same share of the steps that it spans."""
    half = swing.pair // 2
    start = end = note.start // swing.pair * swing.pair + half * bool(note.start % swing.pair)
    while swing(end := end + half, bar) < note.start + note.length - 1:
        pass
    share = Fraction(note.length) / (swing(end, bar) - note.start)
    return note._replace(start=start, length=note.length if is_drums else round((end - start) * share))
