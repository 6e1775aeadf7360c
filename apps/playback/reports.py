"""What listening finds, as data for the panel and as words for a model."""

import statistics
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from apps.music.summary import few
from apps.projects.models import Project

OCTAVES = ("31", "63", "125", "250", "500", "1k", "2k", "4k", "8k", "16k")
MOST_TRACKS = 48
HEARD = -50  # dB under the strongest octave, below which one does not count


class Levels(BaseModel):
    """All null for silence."""

    name: str
    id: int = 0  # a track's, or a section's first bar
    lufs: float | None
    true_peak: float | None
    range: float | None  # LU between its quiet and its loud passages
    width: int | None  # the percentage of its power in the sides
    change: float | None = None  # LU since the last listen
    repetition: list[int] | None = None  # different bars, bars


class Finding(BaseModel):
    kind: Literal["clipping", "over", "silent", "masking", "clash", "range", "hands", "flat", "buried"]
    track: str
    bars: str = ""
    detail: str = ""
    other: str = ""


class Measured(BaseModel):
    """A finished song, to compare a mix with."""

    levels: Levels
    spectrum: list[float]


REFERENCE: list[Callable[[Project], Measured | None]] = []  # the library fills this, from the layer above


class Report(BaseModel):
    bars: list[int]  # first and last
    mix: Levels
    tracks: list[Levels]
    sections: list[Levels]
    curve: list[list[float]]  # bar and short-term LUFS
    octaves: list[str]  # their centres in Hz
    spectrum: list[float]  # dB of each octave against the strongest
    spectrum_change: list[float] | None = None
    findings: list[Finding]
    key: str | None
    chords: dict[int, str]
    reference: Measured | None = None
    remarks: list[str] = []  # what the render had to leave out


WORDS = {
    "clipping": "The master clips in bars {bars}, at {detail} dBTP. Lower it, or end its chain with a limiter.",
    "over": "{track} peaks at {detail} dBTP in bars {bars}. That is not lost inside the mixer, but its stem would clip.",
    "silent": "{track} has notes or audio but makes no sound. Check mute, solo, gain, cc7, cc11 and its range.",
    "masking": "{track} and {other} are about equally loud around {detail} Hz for much of the time, so may mask each other.",
    "clash": "{track} leans on {detail}, a semitone above a tone of the chord lane, in bars {bars}.",
    "range": "{track} leaves its instrument's range, {detail}, in bars {bars}.",
    "flat": "{track}, at bar {bars}, is no louder than the {other} before it.",
    "buried": "{track} seems to carry the tune, but lies {detail} LU under {other}.",
    "hands": "{track} has chords that two hands cannot strike in bars {bars}.",
}


def _line(levels: Levels) -> str:
    if levels.lufs is None or levels.true_peak is None:
        return "silent"
    change = f" ({levels.change:+.1f} since the last listen)" if levels.change else ""
    repeats = f", {levels.repetition[0]} different bars in {levels.repetition[1]}" if levels.repetition else ""
    loudness = f"{levels.lufs:.1f} LUFS{change}, true peak {levels.true_peak:.1f} dBTP"
    return f"{loudness}, range {levels.range:.1f} LU, width {levels.width}%{repeats}"


def _against(report: Report, reference: Measured) -> list[str]:
    """Tone is compared apart from level: the octaves' differences are taken against their median."""
    louder = (report.mix.lufs or 0) - (reference.levels.lufs or 0)
    octaves = zip(OCTAVES, report.spectrum, reference.spectrum, strict=True)
    gaps = {name: max(own, HEARD) - max(other, HEARD) for name, own, other in octaves if max(own, other) > HEARD}
    middle = statistics.median(gaps.values())
    apart = ", ".join(f"{name} {gap - middle:+.0f}" for name, gap in gaps.items() if abs(gap - middle) >= 2)
    return [
        f'Reference "{reference.levels.name}": {_line(reference.levels)}.',
        f"The mix is {abs(louder):.1f} LU {'louder' if louder > 0 else 'quieter'}. "
        + (
            f"Its tone against the reference, Hz and dB: {apart}."
            if apart
            else "Its tone is within 2 dB in every octave."
        ),
    ]


def in_words(report: Report) -> str:
    mix = report.mix
    lines = [f"Loudness {_line(mix)}. Bars {report.bars[0]}-{report.bars[1]}.", *report.remarks]
    if mix.lufs is not None and mix.true_peak is not None:
        lines.append(
            f"Peaks stand {mix.true_peak - mix.lufs:.1f} dB over the loudness. Width is 0% in mono and 50% for unrelated sides."
        )
        octaves = ", ".join(f"{name} {level:.0f}" for name, level in zip(OCTAVES, report.spectrum, strict=True))
        moved = [
            f"{name} {change:+.1f}"
            for name, change in zip(OCTAVES, report.spectrum_change or [], strict=False)
            if abs(change) >= 1
        ]
        lines.append(
            f"Octaves, Hz and dB under the strongest: {octaves}."
            + f" Moved since the last listen: {', '.join(moved)}." * bool(moved)
        )
        lines += _against(report, report.reference) if report.reference else []
    lines += ["Tracks, after their faders and before the master:"]
    lines += [f'  {track.id} "{track.name}": {_line(track)}' for track in report.tracks[:MOST_TRACKS]]
    lines += ["Sections:"] * bool(report.sections) + [
        f"  {each.name}, bar {each.id}: {_line(each)}" for each in report.sections[:32]
    ]
    if report.key:
        chords = few((f"{bar} {chord}" for bar, chord in report.chords.items()), 64)
        lines.append(f"The notes suggest {report.key}. Plainest chords by bar, from the notes alone: {chords}.")
    advice = [WORDS[finding.kind].format(**finding.model_dump()) for finding in report.findings[:24]]
    return "\n".join(
        [*lines, *(["Worth a look:", *(f"  {each}" for each in advice)] if advice else ["Nothing stands out."])]
    )
