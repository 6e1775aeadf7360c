"""The engine's end of a plugin's socket: a processor that sends each quantum, and takes in an earlier one's answer."""

import ctypes
import sys

import numpy as np

from audio_host.jit import QUANTUM, inline
from audio_host.memory import Row, ask, floats, layout, view
from audio_host.params import FIRST
from audio_host.plan import TRANSPORT
from audio_host.plugins.packets import AHEAD, ANSWER_BYTES, CUE, HEAD, MOST_CUES, MOST_PARAMS
from audio_host.processor import STEREO, Processor

_SOCKETS = ctypes.CDLL("ws2_32" if sys.platform == "win32" else None)
SEND, RECEIVE = (ctypes.cast(getattr(_SOCKETS, name), ctypes.c_void_p).value for name in ("send", "recv"))
LINK = layout(
    socket="i8",
    send="i8",
    receive="i8",
    transport="i8",
    packet="i8",
    cues="i8",
    count="i8",  # of cues that wait
    owed="i8",  # bytes of answers
    is_stalled="?",  # the kernel has given up, and leaves the socket alone
)
HEAD_BYTES, CUE_BYTES = HEAD.itemsize, CUE.itemsize
PACKET_BYTES = HEAD_BYTES + 8 * MOST_PARAMS + CUE_BYTES * MOST_CUES


@inline
def post(location: int, kind: int, event: Row, at: int, until: int) -> None:
    link = view(location, 1, LINK)[0]
    if link.count < MOST_CUES:
        cue = view(link.cues, MOST_CUES, CUE)[link.count]
        cue.at, cue.until, cue.id, cue.value, cue.kind, cue.key = at, until, event.id, event.value, kind, event.key
        link.count += 1


@inline
def _copy(target: int, source: int, count: int) -> None:
    to, of = view(target, count, np.int32), view(source, count, np.int32)
    for at in range(count):
        to[at] = of[at]


def _exchange(params: int, dry: int, audio: int, other: int) -> None:
    """The first parameter counts the pairs after it. While the plugin is stalled, `dry` sounds, if there is one."""
    link = view(other, 1, LINK)[0]
    if not link.is_stalled:
        head, count = view(link.packet, 1, HEAD)[0], int(floats(params, FIRST + 1)[FIRST])
        head.clock, head.params, head.cues = view(link.transport, 1, TRANSPORT)[0].clock, count, link.count
        _copy(link.packet + HEAD_BYTES - 4 * STEREO, audio, STEREO)
        _copy(link.packet + HEAD_BYTES, params + 4 * (FIRST + 1), 2 * count)
        _copy(link.packet + HEAD_BYTES + 8 * count, link.cues, link.count * CUE_BYTES // 4)
        size = HEAD_BYTES + 8 * count + CUE_BYTES * link.count
        is_well = ask(link.send, link.socket, link.packet, size, 0) == size
        link.owed += ANSWER_BYTES
        while is_well and link.owed > AHEAD * ANSWER_BYTES:
            left = link.owed - AHEAD * ANSWER_BYTES
            got = ask(link.receive, link.socket, audio + ANSWER_BYTES - left, left, 0)
            is_well = got > 0
            link.owed -= max(got, 0)
        link.is_stalled = not is_well
        if link.is_stalled or head.clock < AHEAD * QUANTUM:  # or the answer is from before a seek
            floats(audio, STEREO)[:] = 0
    link.count = 0
    if link.is_stalled and dry:
        _copy(audio, dry, STEREO)


BRIDGE = Processor("plugin", _exchange, memory=2)
