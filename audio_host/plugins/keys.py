"""Turns cues, whose notes know their length, into MIDI."""

from collections.abc import Iterable

from audio_host.plugins.packets import FRAMES, HOLD, LET_GO, NOTE, NOTE_OFF
from audio_host.sheet import BEND, KEY_PRESSURE, PRESSURE

AT_REST = {1: 0, 11: 127, 64: 0, 66: 0, BEND: 0, PRESSURE: 0}


def _control(lane: int, value: int) -> bytes:
    if lane == BEND:
        return bytes([0xE0, (value + 8192) & 127, (value + 8192) >> 7])
    if lane >= KEY_PRESSURE:
        return bytes([0xA0, lane - KEY_PRESSURE, value])
    return bytes([0xD0, value] if lane == PRESSURE else [0xB0, lane, value])


class Keys:
    def __init__(self) -> None:
        self.held: dict[int, list[int]] = {}  # by key: the note's id, and the frame at which it ends
        self.lanes = dict(AT_REST)
        self.clock = self.played = 0

    def midi(self, clock: int, cues: Iterable[tuple[int, ...]]) -> list[tuple[int, bytes]]:
        """Each message with its frame in the quantum."""
        messages, lanes = [], dict[int, tuple[int, int]]()
        if clock != self.clock:  # the engine began afresh
            messages = [(clock, 0, bytes([0x80, key, 0])) for key in self.held]
            self.held, lanes = {}, {lane: (clock, value) for lane, value in AT_REST.items()}
        self.clock = clock + FRAMES
        for at, until, id, value, kind, key in cues:
            if kind == NOTE:
                if key in self.held:
                    messages.append((min(self.held[key][1], at), 0, bytes([0x80, key, 0])))
                messages.append((at, 2, bytes([0x90, key, value])))
                self.held[key], self.played = [id, max(until, at + 1)], self.played + 1
            elif kind in (NOTE_OFF, HOLD):
                if key in self.held and self.held[key][0] == id:
                    self.held[key][1] = until if kind == HOLD else at + 1
            elif kind == LET_GO:
                self.held = {key: [id, min(end, at) if id > 0 else end] for key, (id, end) in self.held.items()}
                lanes = {lane: (at, value) for lane, value in AT_REST.items()}
            elif kind in lanes:  # chased, so sent only if it differs
                lanes[kind] = (at, value)
            else:
                messages.append((at, 1, _control(kind, value)))
                self.lanes[kind] = value
        for lane, (at, value) in lanes.items():
            if self.lanes[lane] != value:
                messages.append((at, 1, _control(lane, value)))
                self.lanes[lane] = value
        for key in [key for key, (_, end) in self.held.items() if end < self.clock]:
            messages.append((self.held.pop(key)[1], 0, bytes([0x80, key, 0])))
        messages.sort(key=lambda message: message[:2])
        return [(min(max(at - clock, 0), FRAMES - 1), data) for at, _, data in messages]
