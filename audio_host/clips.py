"""Audio clips: their rows in a plan, and the kernel that plays them."""

import math
from collections.abc import Sequence

import numpy as np

from audio_host.jit import QUANTUM, kernel
from audio_host.library import Library
from audio_host.memory import Array, Row, address, floats
from audio_host.parts import Timing
from audio_host.plan import CLIP
from audio_host.sheet import AudioClip

DECLICK = 96  # frames of fade wherever a sound is cut


def rows_of(
    clips: Sequence[AudioClip], slot: int, timing: Timing, library: Library, rate: int
) -> tuple[Array, list[Array]]:
    """Also returns the sounds that the rows point into. Halves of a split clip that still meet play as one."""
    sounds = {clip.file: library.sound(clip.file, rate) for clip in clips}
    rows: list[Row] = []
    before = None
    for clip in sorted(clips, key=lambda clip: clip.start):
        sound, (start, end), first = (
            sounds[clip.file],
            timing.frames_at([clip.start, clip.end]).tolist(),
            round(clip.offset * rate),
        )
        frames = min(end - start, len(sound) - first)
        if first < 0 or frames <= 0:
            continue
        fades = [
            max(clip.fade_in * rate, DECLICK * (first > 0)),
            max(clip.fade_out * rate, DECLICK * (first + frames < len(sound))),
        ]
        row = [slot, start, frames, address(sound) + 8 * first, 10 ** (min(clip.gain, 24) / 20), *fades]
        meets = before and (before.end, before.file, before.gain, before.fade_out, clip.fade_in) == (
            clip.start,
            clip.file,
            clip.gain,
            0,
            0,
        )
        if meets and abs(rows[-1][3] + 8 * rows[-1][2] - row[3]) <= 16:
            rows[-1][2] = min(end - rows[-1][1], len(sound) - (rows[-1][3] - address(sound)) // 8)
            rows[-1][6] = fades[1]
        else:
            rows.append(row)
        before = clip
    return np.array([tuple(row) for row in rows], CLIP), list(sounds.values())


@kernel
def play(clips: Array, audio: Array, transport: Row, frames: int, offset: int) -> None:
    """Add the next frames of every clip to its track's audio, from `offset` in the quantum on."""
    position = transport.position
    for clip in clips:
        first, last = max(position, clip.start), min(position + frames, clip.start + clip.frames)
        if first >= last:
            continue
        sound, target = (
            floats(clip.sound, 2 * clip.frames),
            floats(audio.ctypes.data + clip.slot * 16 * QUANTUM, 4 * QUANTUM),
        )
        is_entered, is_left = clip.start < transport.entered, position < transport.loop_end < clip.start + clip.frames
        for frame in range(first, last):
            at, gain = frame - clip.start, clip.gain
            if at < clip.fade_in:
                gain *= math.sin(at / clip.fade_in * math.pi / 2)
            if clip.frames - at < clip.fade_out:
                gain *= math.sin((clip.frames - at) / clip.fade_out * math.pi / 2)
            if is_entered and frame - transport.entered < DECLICK:
                gain *= (frame - transport.entered) / DECLICK
            if is_left and transport.loop_end - frame < DECLICK:
                gain *= (transport.loop_end - frame) / DECLICK
            target[offset + frame - position] += sound[2 * at] * gain
            target[2 * QUANTUM + offset + frame - position] += sound[2 * at + 1] * gain
