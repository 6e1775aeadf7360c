"""Ways of playing a note, as the General MIDI programs that sound them."""

from typing import Literal, get_args

from apps.music.errors import MusicError
from apps.music.records import Sampler, Track

Articulation = Literal["normal", "pizzicato", "muted", "tremolo"]
ARTICULATIONS: tuple[Articulation, ...] = get_args(Articulation)  # a note stores the index

_BOWED: dict[Articulation, int] = {"pizzicato": 45, "tremolo": 44}
PROGRAMS: dict[int, dict[Articulation, int]] = {
    **dict.fromkeys((40, 41, 42, 48, 49), _BOWED),
    43: {"pizzicato": 32, "tremolo": 44},  # a plucked contrabass is the acoustic bass
    **dict.fromkeys((24, 25, 26, 27, 29, 30), {"muted": 28}),
    **dict.fromkeys((56, 57, 61), {"muted": 59}),
}


def available(instrument: object) -> dict[Articulation, int]:
    return PROGRAMS.get(instrument.program, {}) if isinstance(instrument, Sampler) and instrument.bank < 128 else {}


def check_playable(track: Track, articulation: Articulation) -> None:
    if articulation != "normal" and articulation not in available(track.instrument):
        has = ", ".join(["normal", *available(track.instrument)])
        raise MusicError(f"The instrument of {track} has no {articulation}. It has: {has}.")


def articulated(patch: int, articulation: int) -> int:
    """The bank * 128 + program that plays a note. An instrument without that articulation plays it normally."""
    bank, program = divmod(patch, 128)
    return available(Sampler(bank=bank, program=program)).get(ARTICULATIONS[articulation], patch)
