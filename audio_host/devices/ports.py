"""A host's MIDI inputs."""

from collections.abc import Callable
from typing import Any

import mido

from audio_host.errors import SoundError
from audio_host.sheet import BEND, KEY_PRESSURE, PRESSURE

FIRST_MODE = 120
UNAVAILABLE = (ImportError, OSError, SystemError)


def names() -> list[str]:
    try:
        return mido.get_input_names()
    except UNAVAILABLE:
        return []


def command_of(message: Any) -> dict[str, Any] | None:
    if message.type in ("note_on", "note_off"):
        velocity = message.velocity * (message.type == "note_on")
        return {"type": "note", "key": message.note, "velocity": velocity, "seconds": None}
    if message.type == "control_change" and message.control < FIRST_MODE:
        return {"type": "control", "lane": message.control, "value": message.value}
    if message.type == "pitchwheel":
        return {"type": "control", "lane": BEND, "value": message.pitch}
    if message.type in ("aftertouch", "polytouch"):
        lane = PRESSURE if message.type == "aftertouch" else KEY_PRESSURE + message.note
        return {"type": "control", "lane": lane, "value": message.value}
    return None


def listen(name: str, hear: Callable[[dict[str, Any]], None]) -> Any:
    def arrive(message: Any) -> None:
        if command := command_of(message):
            hear(command)

    try:
        return mido.open_input(name, callback=arrive)
    except UNAVAILABLE:
        raise SoundError(f"The MIDI input {name} is not there. Plug it in, or choose another in Settings.") from None
