"""A strip's notes and controllers as one list of events in frames, with the samples that they need loaded."""

import numpy as np
from numpy.typing import ArrayLike

from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.memory import Array, address
from audio_host.sheet import BEND, CONTROL, KEY_PRESSURE, PRESSURE, Clock, Strip
from audio_host.sheet import NOTE as SHEET_NOTE
from audio_host.soundfont.bank import Bank, Preset
from audio_host.synth.waves import synth_preset
from audio_host.voices.notes import EVENT, NOTE, SOUND


class Timing:
    def __init__(self, clock: Clock, rate: int) -> None:
        self.clock = clock
        self.ticks, self.frames = np.array(clock.ticks), np.array(clock.seconds) * rate
        if len(self.ticks) != len(self.frames) or len(self.ticks) < 2 or np.diff([self.ticks, self.frames]).min() <= 0:
            raise SoundError("The tempo map does not run forwards.")

    def frames_at(self, ticks: ArrayLike) -> Array:
        return np.round(np.interp(np.asarray(ticks, np.float64), self.ticks, self.frames)).astype(np.int64)

    def tick_at(self, frame: float) -> float:
        return float(np.interp(frame, self.frames, self.ticks))


class Sounds:
    """The presets that one engine has played. Voices may outlive a plan, so they stay until the engine goes."""

    def __init__(self, library: Library, rate: int) -> None:
        self.library, self.rate = library, rate
        self.synths: dict[int, Array] = {}  # each synth strip's parameters
        self._known: dict[Preset | int, tuple[Array, Bank | Array]] = {}

    def ready(self, strip: Strip, patch: int, keys: Array, velocities: Array) -> int:
        """The address of a sound that can play these notes."""
        owner: Bank | Array
        if strip.plugin:
            return 0
        if strip.synth is None:
            owner, synth = self.library.bank(strip.soundfont), 0
            preset = owner.preset(*divmod(patch, 128))
            owner.load(preset, keys, velocities)
        else:
            owner, preset = self.synths[strip.id], synth_preset(self.rate)
            synth = address(owner)
        sound = (address(preset.ranges), address(preset.regions), len(preset.regions), synth, preset.is_drums)
        return address(self._known.setdefault(synth or preset, (np.array([sound], SOUND), owner))[0])


def check_controls(lanes: Array, values: Array) -> None:
    known = ((lanes >= 0) & (lanes <= PRESSURE)) | ((lanes >= KEY_PRESSURE) & (lanes < KEY_PRESSURE + 128))
    if not (known & np.where(lanes == BEND, (values >= -8192) & (values < 8192), (values >= 0) & (values < 128))).all():
        raise SoundError("A controller event is outside MIDI's range.")


def check_notes(keys: Array, velocities: Array) -> None:
    if ((keys < 0) | (keys > 127) | (velocities < 1) | (velocities > 127)).any():
        raise SoundError("A note is outside MIDI's range.")


def events_of(strip: Strip, timing: Timing, sounds: Sounds) -> Array:
    """On one frame, controllers come before notes."""
    notes, controls = np.frombuffer(strip.notes, SHEET_NOTE), np.frombuffer(strip.controls, CONTROL)
    check_notes(notes["key"], notes["velocity"])
    check_controls(controls["lane"], controls["value"])
    events = np.zeros(len(controls) + len(notes), EVENT)
    first, second = events[: len(controls)], events[len(controls) :]
    first["frame"], first["kind"], first["value"] = (
        timing.frames_at(controls["start"]),
        controls["lane"],
        controls["value"],
    )
    second["frame"] = timing.frames_at(notes["start"])
    second["length"] = timing.frames_at(notes["start"].astype(np.int64) + notes["length"]) - second["frame"]
    second["kind"], second["id"], second["key"], second["value"] = NOTE, notes["id"], notes["key"], notes["velocity"]
    for patch in np.unique(notes["patch"]).tolist():
        own = notes["patch"] == patch
        second["sound"][own] = sounds.ready(strip, patch, notes["key"][own], notes["velocity"][own])
    return events.take(np.argsort(events["frame"], kind="stable"))


def sounding(events: Array, position: int) -> Array:
    return events[
        (events["kind"] == NOTE) & (events["frame"] < position) & (events["frame"] + events["length"] > position)
    ]
