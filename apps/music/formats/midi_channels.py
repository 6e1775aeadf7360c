"""One MIDI channel's messages, turned into notes, events and an instrument."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from apps.music import rows as packed
from apps.music.instruments import DRUM_BANK
from apps.music.records import Sampler
from apps.music.rows import BEND, KEY_PRESSURE, PRESSURE, PROGRAM, Rows

NOTE_OFF, NOTE_ON, TOUCH, CONTROL, PATCH, AFTERTOUCH, WHEEL = range(0x80, 0xF0, 0x10)
BANK, BANK_FINE = 0, 32
ENDS_ALL_NOTES = (120, 123, 124, 125, 126, 127)
DRUM_CHANNEL = 9


@dataclass
class Channel:
    """`standard` is GS, XG or GM2: each picks banks and drum kits in its own way."""

    drums: bool
    standard: str
    notes: list[list[int]] = field(default_factory=list)  # start, end, pitch, velocity
    events: list[tuple[int, int, int, int]] = field(default_factory=list)
    sounding: dict[int, deque[list[int]]] = field(default_factory=lambda: defaultdict(deque))
    bank: dict[int, int] = field(default_factory=dict)
    first: int | None = None  # the bank and program of the first note
    patch: int | None = None

    def read(self, messages: Iterable[tuple[int, ...]], end: int) -> None:
        stray = (-1, -1)
        for tick, status, key, value in messages:
            if status == NOTE_ON and value:
                if not self.notes:
                    self.first = self.patch
                self.notes.append(note := [tick, end, key, value])
                self.sounding[key].append(note)
                if stray == (tick, key):
                    note[1] = -end  # the off came first: if no other follows, the two close each other
            elif status <= NOTE_ON:
                if waiting := self.sounding[key]:
                    while len(waiting) > 1 and waiting[0][1] < 0:
                        waiting.popleft()
                    waiting.popleft()[1] = tick
                else:
                    stray = (tick, key)
            else:
                self._control(tick, status, key, value)

    def _control(self, tick: int, status: int, number: int, value: int) -> None:
        if status == PATCH:
            patch = self._bank() * 128 + number
            if self.notes and patch != self._or_default(self.patch):
                self.events.append((0, tick, PROGRAM, patch))
            self.patch = patch
        elif status == WHEEL:
            self.events.append((0, tick, BEND, (value << 7 | number) - 8192))
        elif status == AFTERTOUCH:
            self.events.append((0, tick, PRESSURE, number))
        elif status == TOUCH:
            self.events.append((0, tick, KEY_PRESSURE + number, value))
        elif number in (BANK, BANK_FINE):
            self.bank[number] = value
        elif number in ENDS_ALL_NOTES:
            for waiting in self.sounding.values():
                while waiting and waiting[0][0] < tick:
                    waiting.popleft()[1] = tick
        else:
            self.events.append((0, tick, number, value))

    def _bank(self) -> int:
        coarse, fine = self.bank.get(BANK), self.bank.get(BANK_FINE, 0)
        if coarse == 120 or (self.standard == "XG" and coarse in (126, 127)):
            return DRUM_BANK
        if coarse == 121:
            return fine
        if self.drums:
            return DRUM_BANK
        return fine if self.standard == "XG" else coarse or 0

    def _or_default(self, patch: int | None) -> int:
        return DRUM_BANK * 128 * self.drums if patch is None else patch

    @property
    def instrument(self) -> Sampler:
        bank, program = divmod(self._or_default(self.first), 128)
        return Sampler(bank=bank, program=program)

    def rows(self) -> tuple[Rows, Rows]:
        start, end, pitch, velocity = np.array(self.notes, np.int64).T
        notes = packed.make("notes", start=start, length=np.maximum(end - start, 1), pitch=pitch, velocity=velocity)
        return notes, np.array(self.events, packed.EVENT)
