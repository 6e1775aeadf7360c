"""Edits to the song's title and to its maps."""

from typing import Literal

from apps.music.chords import parse_chord
from apps.music.edits.base import Edit
from apps.music.errors import MusicError
from apps.music.keys import parse_key
from apps.music.records import Marker, Name, Prose
from apps.music.song import Song
from apps.music.time import Bpm, Denominator, Meter, Numerator, Tempo, Tick

MarkerLane = Literal["keys", "sections", "chords", "lyrics"]


class UpdateSong(Edit):
    op: Literal["update_song"] = "update_song"
    title: Name | None = None
    brief: Prose | None = None

    def apply(self, song: Song) -> None:
        if self.title is not None and not self.title.strip():
            raise MusicError("A song needs a title.")
        song.put(song.head.changed(**self.given()))


class SetTempo(Edit):
    op: Literal["set_tempo"] = "set_tempo"
    tick: Tick = 0
    bpm: Bpm
    ramp: bool = False

    def apply(self, song: Song) -> None:
        _set_point(song, "tempos", self.tick, Tempo(**self.given()))


class SetMeter(Edit):
    """Takes effect from the start of the bar that holds `tick`. Notes stay where they are in time."""

    op: Literal["set_meter"] = "set_meter"
    tick: Tick = 0
    numerator: Numerator
    denominator: Denominator

    def apply(self, song: Song) -> None:
        tick = song.meter.bar_at(self.tick).start
        _set_point(song, "meters", tick, Meter(**self.given("tick"), tick=tick))


class SetMarker(Edit):
    op: Literal["set_marker"] = "set_marker"
    lane: MarkerLane
    tick: Tick
    text: Name

    def apply(self, song: Song) -> None:
        text = " ".join(parse_key(self.text)) if self.lane == "keys" else self.text.strip()
        _set_point(song, self.lane, self.tick, Marker(tick=self.tick, text=text))


class SetChords(Edit):
    """Replaces the chords of some bars, written as "Dm7 G7 | Cmaj7 | %". Chords share their bar; % carries one on."""

    op: Literal["set_chords"] = "set_chords"
    bar: int
    text: str

    def apply(self, song: Song) -> None:
        bars = [
            (song.meter.bar(number), text.split())
            for number, text in enumerate(self.text.strip().strip("|").split("|"), self.bar)
        ]
        chords = [chord for chord in song.head.chords if not bars[0][0].start <= chord.tick < bars[-1][0].end]
        for bar, symbols in bars:
            for index, symbol in enumerate(symbols):
                if symbol not in ("%", "N.C."):
                    parse_chord(symbol)
                if symbol != "%":
                    chords.append(Marker(tick=bar.start + index * (bar.end - bar.start) // len(symbols), text=symbol))
        song.put(song.head.changed(chords=sorted(chords, key=lambda chord: chord.tick)))


class RemovePoint(Edit):
    op: Literal["remove_point"] = "remove_point"
    lane: MarkerLane | Literal["tempos", "meters"]
    tick: Tick

    def apply(self, song: Song) -> None:
        if self.tick == 0 and self.lane in ("tempos", "meters"):
            raise MusicError("The first tempo and meter can be changed but not removed.")
        _set_point(song, self.lane, self.tick, None)


def _set_point(song: Song, lane: str, tick: int, point: Tempo | Meter | Marker | None) -> None:
    points = [old for old in getattr(song.head, lane) if old.tick != tick] + ([point] if point else [])
    song.put(song.head.changed(**{lane: sorted(points, key=lambda point: point.tick)}))
