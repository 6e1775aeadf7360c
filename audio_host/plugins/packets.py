"""What crosses the socket between an engine and a plugin's process, once for each quantum.

A packet is a head, then pairs of a parameter's index and value, then cues. The answer is one quantum of audio.
"""

import numpy as np

FRAMES = 64
HEAD = np.dtype([("clock", "i8"), ("params", "i4"), ("cues", "i4"), ("audio", "f4", (2, FRAMES))])
CUE = np.dtype([("at", "i8"), ("until", "i8"), ("id", "i4"), ("value", "i4"), ("kind", "i4"), ("key", "i4")])
ANSWER_BYTES = 8 * FRAMES
NOTE, NOTE_OFF = -1, -2  # as in the voice pool; other cues carry their lane as their kind
LET_GO, HOLD = -3, -4  # after a jump or an edit: lift the song's keys and pedals, but for the notes then held again
MOST_CUES, MOST_PARAMS = 256, 512
AHEAD = 2  # quanta that the plugin works on while the engine goes on
