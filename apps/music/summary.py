"""A song in a few lines, for a model to read."""

from collections.abc import Iterable, Sequence

import numpy as np

from apps.music import rows as packed
from apps.music import timeline
from apps.music.instruments import sound_name
from apps.music.pitch import DRUM_NAMES, pitch_name
from apps.music.records import Clip, Marker, Sampler, Synth, Track
from apps.music.rows import Rows
from apps.music.score.reader import ranges
from apps.music.song import Range, Song
from apps.music.time import MeterMap

MOST = 12  # items of a list


def few(items: Iterable[str], most: int = MOST) -> str:
    items = list(items)
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def describe_head(song: Song) -> str:
    head, meter = song.head, song.meter

    def lane(points: Iterable[tuple[int, str]]) -> str:
        return few(f"{text} at {meter.position(tick)}" if tick else text for tick, text in points)

    def markers(name: str, points: Sequence[Marker]) -> list[str]:
        return [f"{name}: {few((f'{meter.position(p.tick)} {p.text}' for p in points), 32)}"] if points else []

    seconds = round(float(song.tempo.seconds_at(song.end)))
    length = f"{meter.bar_at(song.end - 1).number} bars, {seconds // 60}:{seconds % 60:02}" if song.end else "empty"
    tempos = lane((tempo.tick, f"{tempo.bpm:g} bpm{' then ramp' * tempo.ramp}") for tempo in head.tempos)
    meters = lane((each.tick, f"{each.numerator}/{each.denominator}") for each in head.meters)
    keys = [lane((key.tick, key.text) for key in head.keys)] if head.keys else []
    first = f'Song "{head.title}": {"; ".join([length, tempos, meters, *keys])}'
    return "\n".join(
        [
            first,
            *[f"Brief: {head.brief[:2000]}"] * bool(head.brief),
            *markers("Sections", head.sections),
            *markers("Chords", head.chords),
        ]
    )


def sound_of(track: Track) -> str:
    if isinstance(sound := track.instrument, Sampler):
        return sound_name(sound.bank, sound.program)
    return track.kind if not sound else sound.preset if isinstance(sound, Synth) else f"plugin {sound.plugin.name}"


def describe_track(track: Track) -> str:
    facts = [sound_of(track), f"{track.gain:+g} dB" * bool(track.gain), f"pan {track.pan:+g}" * bool(track.pan)]
    facts += [flag for flag in ("mute", "solo", "locked", "frozen") if getattr(track, flag)]
    return f'Track {track.id} "{track.name}" ({", ".join(filter(None, facts))})'


def describe_content(song: Song, track: Track, meter: MeterMap, span: Range, notes: Rows, events: Rows) -> str:
    facts = []
    if len(notes):
        pitches, velocities = notes["pitch"], notes["velocity"]
        if track.is_drums:
            compass = few(DRUM_NAMES.get(pitch) or pitch_name(pitch) for pitch in np.unique(pitches).tolist())
        else:
            compass = f"{pitch_name(pitches.min())} to {pitch_name(pitches.max())}"
        facts.append(f"{len(notes)} notes in bars {occupied_bars(meter, notes)}; {compass}")
        facts.append(f"velocity {velocities.min()}-{velocities.max()}, mean {velocities.mean():.0f}")
    lanes, counts = np.unique(events["lane"], return_counts=True)
    if len(lanes):
        facts.append(
            f"events {few(f'{packed.lane_name(lane)} x{count}' for lane, count in zip(lanes.tolist(), counts, strict=True))}"
        )
    if sounds := [
        clip for clip in song.all(Clip, track.id) if clip.audio and clip.start < span[1] and clip.end > span[0]
    ]:
        facts.append(f"audio in {few(meter.describe(clip.start, clip.end) for clip in sounds)}")
    return "; ".join(facts) or "no notes"


def occupied_bars(meter: MeterMap, rows: Rows) -> str:
    """Such as "1-4, 9"."""
    return few(ranges(np.unique(meter.numbers_at(rows["start"])).tolist()).split(", "))


def overview(song: Song) -> str:
    meter, lines = song.meter, [describe_head(song)]
    for track in (track for track in song.tracks if track.id > 0):
        notes, events = (timeline.read(song, track.id, kind) for kind in packed.DTYPES)
        lines.append(
            f"{describe_track(track)}: {describe_content(song, track, meter, timeline.EVERYWHERE, notes, events)}"
        )
    return "\n".join(lines if len(lines) > 1 else [*lines, "No tracks yet."])


def describe_clip(clip: Clip, meter: MeterMap) -> str:
    flags = " looped" * bool(clip.loop) + " muted" * clip.mute + " audio" * bool(clip.audio)
    return f"#{clip.id} {meter.position(clip.start)} to {meter.position(clip.end)}{flags}"
