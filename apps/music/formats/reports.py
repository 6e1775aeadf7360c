"""What a reader or a writer says that it could not carry."""

from collections.abc import Mapping

import numpy as np

from apps.music.records import Clip
from apps.music.song import Song


def left_out(counts: Mapping[str, int]) -> list[str]:
    return [f"Left out {what}: {count}." for what, count in counts.items() if count]


def articulated_notes(song: Song) -> int:
    return sum(int(np.count_nonzero(song.rows("notes", clip.id)["articulation"])) for clip in song.all(Clip))
