"""Rendering a song to sound files. Needs no database."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from apps.core.errors import RefusedError
from apps.core.files import file_name, replacing
from apps.music.records import MASTER, amplitude
from apps.music.song import Song
from apps.playback.options import Options
from apps.playback.sheets import excerpt, first_tick, lead_in, remarks_on, sheet_of
from audio_host.encoding import ENDINGS, Encoder
from audio_host.library import Library
from audio_host.offline import MAX_TAIL, Job, Progress, unwatched
from audio_host.renderer import Renderer
from audio_host.sheet import Insert, Sheet, Strip

MAX_HOURS, CEILING, TRIES, NEAR = 6, -1, 5, 0.05
TRIM, LIMIT = 2**30 + 1, 2**30 + 2  # strips after the master


def render_to(
    path: Path, song: Song, source: Library | Renderer, options: Options, progress: Progress = unwatched
) -> list[str]:
    """Returns remarks, and last a line for each file. `progress` may raise to cancel, which leaves no file."""
    renderer, start, end = (
        Renderer(source) if isinstance(source, Library) else source,
        options.start,
        options.end or song.end,
    )
    if path.suffix.lower() not in ENDINGS:
        raise RefusedError(f"{path.name}: audio is written as {', '.join(ENDINGS)}.")
    if song.tempo.seconds_at(end) > MAX_HOURS * 3600:
        raise RefusedError(f"A render lasts at most {MAX_HOURS} hours.")
    if start >= end and (start or options.end):
        raise RefusedError("That range is empty.")
    sheet, missing = renderer.playable(sheet_of(song, options.dry))
    sheet = excerpt(sheet, start, end) if start or options.end else sheet
    stems = [
        t
        for t in song.tracks
        if options.stems and t.output == MASTER and t.id != MASTER and not (options.dry and t.id < 0)
    ]
    stems.sort(key=lambda track: track.id < 0)
    paths = [path, *(path.with_stem(f"{path.stem}-{n:02}-{file_name(track.name)}") for n, track in enumerate(stems, 1))]
    begin = first_tick(sheet, lead_in(song, start))
    job = Job(sheet, end, options.rate, (), options.threads, not options.dry, begin=begin)
    gain, remarks = 0.0, [*remarks_on(song), *missing]
    share = 0.5 if options.lufs else 0
    if options.lufs:
        job, gain, remarks = _at_loudness(job, options.lufs, renderer, lambda done: progress(share * done), remarks)
    job = replace(job, stems=[track.id for track in stems], progress=lambda done: progress(share + (1 - share) * done))
    skipped, bits = replace(job, end=start).frames, 32 if options.dry else options.bits
    with ExitStack() as stack:
        encoders = []
        for each, name in zip(paths, ["", *(f" ({track.name})" for track in stems)], strict=True):
            tags = {"title": song.head.title + name, "artist": options.artist, "album": options.album}
            place = stack.enter_context(replacing(each))
            encoders.append(
                stack.enter_context(closing(Encoder(place, job.rate, bits, job.frames + MAX_TAIL * job.rate, tags)))
            )
        for signals in stack.enter_context(closing(renderer.render(job))):
            for index, (encoder, signal) in enumerate(zip(encoders, signals, strict=True)):
                encoder.write(signal[skipped:] * amplitude(gain) if index and gain else signal[skipped:])
            skipped = max(0, skipped - len(signals[0]))
    remarks += [
        f"{each.name} clips. Lower it, or export 32-bit WAV."
        for each, e in zip(paths, encoders, strict=True)
        if e.clips
    ]
    return [*remarks, *(f"Wrote {each.name} ({encoders[0].frames / job.rate:.1f} s)." for each in paths)]


def _at_loudness(
    job: Job, target: float, renderer: Renderer, progress: Progress, remarks: list[str]
) -> tuple[Job, float, list[str]]:
    """Gain alone if the peaks allow it. Otherwise into a limiter, and again until the loudness is right."""

    def measure(job: Job, done: int) -> tuple[float | None, float]:
        return renderer.survey(replace(job, progress=lambda share: progress((done + share) / TRIES))).loudness

    lufs, peak = measure(job, 0)
    if lufs is None:
        return job, 0, [*remarks, "It is silent, so its loudness was left alone."]
    gain = before = target - lufs
    if peak + gain <= CEILING:
        return replace(job, sheet=_finished(job.sheet, gain, False)), gain, remarks
    slope, last = 1.0, None
    for done in range(1, TRIES):
        tried = replace(job, sheet=_finished(job.sheet, gain, True))
        lufs = measure(tried, done)[0] or target
        if abs(lufs - target) < NEAR or done == TRIES - 1:
            break
        slope = max((lufs - last) / (gain - before), 0.2) if last else slope
        before, last, gain = gain, lufs, gain + (target - lufs) / slope
    return tried, gain, remarks + [f"It reaches only {lufs:.1f} LUFS."] * (abs(lufs - target) > 0.3)


def _finished(sheet: Sheet, gain: float, limits: bool) -> Sheet:
    """A fader reaches 24 dB, and the limiter's own gain as much again."""
    rest = Insert(id=1, effect="limiter", params={"ceiling": CEILING, "gain": max(gain - 24, 0)})
    strips = {
        MASTER: sheet.strips[MASTER].model_copy(update={"output": TRIM}),
        TRIM: Strip(id=TRIM, gain=gain, output=LIMIT),
        LIMIT: Strip(id=LIMIT, inserts=[rest] * (limits or gain > 24)),
    }
    return sheet.model_copy(update={"strips": sheet.strips | strips})
