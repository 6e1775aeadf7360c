"""Renders a song, and makes a report of the measurements and of the notes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.music import analysis, timeline
from apps.music import rows as packed
from apps.music.records import MASTER, Clip, Track
from apps.music.song import Range, Song
from apps.music.summary import few, occupied_bars
from apps.playback.models import Listening
from apps.playback.renderers import renderer_for
from apps.playback.reports import OCTAVES, REFERENCE, Finding, Levels, Measured, Report
from apps.playback.sheets import excerpt, first_tick, lead_in, sheet_of
from apps.projects.models import Project
from audio_host.library import Library
from audio_host.loudness import OFFSET, QUIETEST, gated
from audio_host.memory import Array
from audio_host.offline import Job, Progress, unwatched
from audio_host.survey import Survey, survey

APART = 0.8  # of pan, at which two tracks no longer mask each other
LEAD = re.compile(r"lead|melod|vocal|solo|tune|theme|hook|旋律|主音|人声", re.IGNORECASE)
BURIED = 5  # LU under the loudest track
MAX_MINUTES = 60
CURVE_POINTS = 300


def listen(
    project: Project, user: User, song: Song, start: int = 0, end: int | None = None, progress: Progress = unwatched
) -> Report:
    span = (start, min(end or song.end, song.end))
    if span[0] >= span[1]:
        raise RefusedError("There is nothing to hear there yet.")
    check_length(float(np.ptp(song.tempo.seconds_at(span))))
    tracks = _told_apart(sorted((track for track in song.tracks if track.id != MASTER), key=lambda track: track.id < 0))
    renderer = renderer_for(song, user)
    sheet, remarks = renderer.playable(sheet_of(song))
    lead, is_whole = lead_in(song, start), span == (0, song.end)
    sheet = sheet if is_whole else excerpt(sheet, lead, span[1])
    stems, begin = [track.id for track in tracks], first_tick(sheet, lead)
    job = Job(sheet, span[1], stems=stems, cached=is_whole, progress=progress, begin=begin)
    report = _report(song, Heard(song, renderer.survey(job), begin), tracks, span)
    report.remarks, report.reference = remarks, next((find(project) for find in REFERENCE), None)
    own: dict[str, Any] = {"project": project, "user": user, "span": f"{start} {span[1] if span[1] < song.end else ''}"}
    if last := Listening.objects.filter(**own).first():
        _compare(report, Report.model_validate(last.report))
    Listening.objects.update_or_create(**own, defaults={"report": report.model_dump(mode="json")})
    return report


def _told_apart(tracks: list[Track]) -> list[Track]:
    counts = Counter(track.name for track in tracks)
    return [t.model_copy(update={"name": f"{t.name} #{t.id}"}) if counts[t.name] > 1 else t for t in tracks]


def check_length(seconds: float) -> None:
    if seconds > MAX_MINUTES * 60:
        raise RefusedError(f"Listening takes at most {MAX_MINUTES} minutes at a time.")


def measure(song: Song, name: str) -> Measured:
    """The whole mix of a song that carries its own files, without the silence after it."""
    heard, span = Heard(song, survey(Job(sheet_of(song), song.end), Library(song.fetch))), (0, song.end - 1)
    return Measured(levels=heard.levels(0, span, name), spectrum=heard.spectrum(span))


def _decibels(power: Array | float) -> Array:
    return 10 * np.log10(np.maximum(power, 1e-20))


class Heard:
    """A survey, in the song's own time. A range that reaches the song's end includes its tail."""

    def __init__(self, song: Song, measured: Survey, begin: int = 0) -> None:
        self.measured, self.tempo, self.meter, self.end = measured, song.tempo, song.meter, song.end
        self.origin = float(song.tempo.seconds_at(begin))

    def during(self, span: Range, step: float) -> slice:
        first, last = (self.tempo.seconds_at(span) - self.origin) / step
        return slice(round(first), None if span[1] >= self.end else max(round(last), round(first) + 1))

    def blocks(self, span: Range) -> slice:
        return self.during(span, self.measured.block_seconds)

    def short_term(self, signal: int, span: Range) -> Array:
        tenths = self.measured.tenths[signal, self.during(span, 0.1)]
        size = max(1, min(30, len(tenths)))
        return OFFSET + _decibels(
            np.convolve(np.append(tenths, [0] * (not len(tenths))), np.full(size, 1 / size), "valid")
        )

    def levels(self, signal: int, span: Range, name: str, id: int = 0) -> Levels:
        if (lufs := gated(self.measured.tenths[signal, self.during(span, 0.1)])) is None:
            return Levels(name=name, id=id, lufs=None, true_peak=None, range=None, width=None)
        passages = self.short_term(signal, span)
        passages = passages[passages > min(lufs - 20, passages.max() - 1)]
        middle, sides = self.measured.sides[signal, self.blocks(span)].sum(0)
        peak = 2 * _decibels(self.measured.peaks[signal, self.blocks(span)].max(initial=0))
        spread, width = np.ptp(np.percentile(passages, [10, 95])), round(100 * sides / (middle + sides + 1e-20))
        return Levels(
            name=name, id=id, lufs=round(lufs, 1), true_peak=round(float(peak), 1), range=round(spread, 1), width=width
        )

    def spectrum(self, span: Range) -> list[float]:
        """The mix's octaves against the strongest."""
        octaves = _decibels(self.measured.spectra[0, self.blocks(span)].sum(0))
        return np.maximum(octaves - octaves.max(), -80).round(1).tolist()

    def overs(self, signal: int, span: Range) -> str:
        """The bars in which a signal passes full scale."""
        blocks = np.flatnonzero(self.measured.peaks[signal, self.blocks(span)] > 1) + self.blocks(span).start
        times = self.origin + (blocks + 0.5) * self.measured.block_seconds
        ticks = [min(self.tempo.tick_at(seconds), self.end - 1) for seconds in times]
        return occupied_bars(self.meter, packed.make("notes", start=ticks))


def _report(song: Song, heard: Heard, tracks: list[Track], span: Range) -> Report:
    meter, mix = song.meter, heard.levels(0, span, "Mix")
    findings = (
        [Finding(kind="clipping", track="Master", bars=bars, detail=f"{mix.true_peak}")]
        if (bars := heard.overs(0, span))
        else []
    )
    levels, pitched = [], []
    for signal, track in enumerate(tracks, 1):
        own, notes = heard.levels(signal, span, track.name, track.id), timeline.read(song, track.id, "notes", span)
        has_audio = any(
            c.audio and not c.mute and c.start < span[1] and c.end > span[0] for c in song.all(Clip, track.id)
        )
        if own.lufs is None and (len(notes) or has_audio) and not track.mute:
            findings.append(Finding(kind="silent", track=track.name))
        if bars := heard.overs(signal, span):
            findings.append(Finding(kind="over", track=track.name, bars=bars, detail=f"{own.true_peak:+}"))
        if len(notes):
            own.repetition = list(analysis.repetition(notes, meter))
            findings += [
                Finding.model_validate({"kind": k, "track": track.name, "bars": b, "detail": d})
                for k, b, d in analysis.advice(song, track, notes)
            ]
        levels.append(own)
        pitched += [notes] * (not track.is_drums and not track.mute)
    findings += _buried(levels)
    findings += _masking([track for track in tracks if track.id > 0], heard.measured.spectra[1:, heard.blocks(span)])

    marks = song.head.sections
    ends = [*(mark.tick for mark in marks[1:]), span[1]]
    parts = [(mark, (max(mark.tick, span[0]), min(end, span[1]))) for mark, end in zip(marks, ends, strict=False)]
    notes = packed.join("notes", pitched)
    key = analysis.key_of(notes, next((mark.text for mark in reversed(song.head.keys) if mark.tick <= span[0]), None))
    sections = [
        heard.levels(0, part, mark.text, meter.bar_at(part[0]).number) for mark, part in parts if part[0] < part[1]
    ]
    findings += _flat_choruses(sections)
    return Report(
        bars=(meter.bar_at(span[0]).number, meter.bar_at(span[1] - 1).number),
        mix=mix,
        tracks=levels,
        sections=sections,
        curve=_curve(heard, span),
        octaves=list(OCTAVES),
        spectrum=heard.spectrum(span),
        findings=findings,
        key=key,
        chords=analysis.chords_of(notes, meter, key),
    )


def _buried(tracks: list[Levels]) -> Iterator[Finding]:
    heard = [(track.lufs, track.name) for track in tracks if track.id > 0 and track.lufs is not None]
    if leads := [each for each in heard if LEAD.search(each[1])]:  # the quieter ones may be doubles and echoes
        (lufs, name), (loudest, other) = max(leads), max(heard)
        if loudest - lufs > BURIED:
            yield Finding(kind="buried", track=name, other=other, detail=f"{loudest - lufs:.0f}")


def _flat_choruses(sections: list[Levels]) -> Iterator[Finding]:
    for verse, chorus in pairwise(sections):
        is_pair = verse.name.lower().startswith(("verse", "主歌")) and chorus.name.lower().startswith(
            ("chorus", "副歌")
        )
        if is_pair and verse.lufs and chorus.lufs and chorus.lufs < verse.lufs + 0.5:
            yield Finding(kind="flat", track=chorus.name, other=verse.name, bars=str(chorus.id))


def _curve(heard: Heard, span: Range) -> list[tuple[float, float]]:
    passages, (first, last), points = heard.short_term(0, span), heard.tempo.seconds_at(span), []
    for index in range(0, len(passages), len(passages) // CURVE_POINTS + 1):
        if (seconds := first + index / 10 + min(1.5, (last - first) / 2)) < last:
            bar = heard.meter.bar_at(tick := heard.tempo.tick_at(seconds))
            points.append(
                (
                    round(bar.number + (tick - bar.start) / (bar.end - bar.start), 2),
                    round(max(passages[index], QUIETEST), 1),
                )
            )
    return points


def _masking(tracks: list[Track], spectra: Array) -> Iterator[Finding]:
    """Pairs that, for much of the time both play, are within 5 dB in an octave that carries much of each."""
    spectra = spectra[: len(tracks)]
    totals = spectra.sum(2, keepdims=True)
    plays = totals[..., 0] > np.maximum(totals.max((1, 2), initial=0)[:, None] / 1000, 1e-9)
    levels = np.where((spectra > totals / 4) & plays[..., None], _decibels(spectra), np.nan).astype(np.float32)
    pairs = []
    for a in range(len(tracks)):
        close = (np.abs(levels[a + 1 :] - levels[a]) < 5).sum(1)
        together = (plays[a + 1 :] & plays[a]).sum(1)
        pairs += [
            (row.max() / count, a, b, row)
            for b, (row, count) in enumerate(zip(close, together, strict=True), a + 1)
            if count >= 6 and abs(tracks[a].pan - tracks[b].pan) < APART
        ]
    for share, a, b, row in sorted(pairs, key=lambda pair: -pair[0])[:4]:
        if share > 0.3:
            octaves = few(OCTAVES[octave] for octave in np.flatnonzero(row >= 0.75 * row.max()))
            yield Finding(kind="masking", track=tracks[a].name, other=tracks[b].name, detail=octaves)


def _compare(report: Report, last: Report) -> None:
    known = {key: levels.lufs for key, levels in _identified(last)}
    for key, levels in _identified(report):
        if levels.lufs is not None and (was := known.get(key)) is not None:
            levels.change = round(levels.lufs - was, 1)
    report.spectrum_change = np.subtract(report.spectrum, last.spectrum).round(1).tolist()


def _identified(report: Report) -> Iterator[tuple[object, Levels]]:
    """Sections go by name and turn, as bar edits move them."""
    yield from ((levels.id, levels) for levels in (report.mix, *report.tracks))
    for index, section in enumerate(report.sections):
        yield (section.name, sum(other.name == section.name for other in report.sections[:index])), section
