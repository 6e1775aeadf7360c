"""The whole engine as one call: sequencer, voices, automation and mixer, a quantum at a time."""

import numpy as np

from audio_host import clips, lanes, sequencer
from audio_host.jit import QUANTUM, entry, inline, kernel
from audio_host.lanes import WIDTH, load, store
from audio_host.memory import Array, Row, call, fence, floats, prefetch, view
from audio_host.params import BPM, CHANGED
from audio_host.plan import FADE, JUMP, Plan
from audio_host.processor import STEREO
from audio_host.sheet import WEAK_CLICK
from audio_host.voices.channel import retune
from audio_host.voices.notes import EVENT, lift_keys
from audio_host.voices.pool import Pool
from audio_host.voices.render import render_voices

FADE_SECONDS = 0.008  # of a mute or a bypass
GLIDE_SECONDS, AUTOMATION_SECONDS = 0.02, 0.004  # the time constants of other parameters


@inline
def _feed(target: Array, location: int, quantum: int) -> None:
    for at in range(0, STEREO, WIDTH):
        store(target, at, load(floats(location, STEREO), quantum * STEREO + at) if location else lanes.spread(0))
        if location:  # another core wrote it, and the processor does not look ahead in so many places at once
            prefetch(location + 4 * ((quantum + 2) * STEREO + at))


@inline
def _tap(target: Array, source: Array, peaks: Array) -> None:
    peak = load(peaks, 0)
    for at in range(0, STEREO, WIDTH):
        peak = lanes.higher(lanes.magnitude(load(source, at)), peak)
        store(target, at, load(source, at))
        prefetch(target.ctypes.data + 4 * (STEREO + at))
    store(peaks, 0, peak)


@kernel
def _sequence(plan: Plan, pool: Pool, transport: Row) -> None:
    done = 0
    while done < QUANTUM:
        frames, now = QUANTUM - done, transport.clock + done
        if transport.position < transport.loop_end:
            frames = min(frames, transport.loop_end - transport.position)
        for part in plan.parts:
            sequencer.play(pool, part, transport.position, frames, now)
        clips.play(plan.clips, pool.audio, transport, frames, done)
        transport.position += frames
        done += frames
        if transport.position == transport.loop_end:
            transport.position = transport.entered = transport.loop_start
            for index in range(len(plan.parts)):
                sequencer.chase(pool, plan.parts, index, transport.position, now + frames, view(0, 0, EVENT), True)


@kernel
def _count_in(plan: Plan, pool: Pool, transport: Row) -> None:
    at = transport.begins - round(transport.beats * transport.pulse)
    if transport.beats and at < transport.clock + QUANTUM:
        click = view(transport.click, 1, sequencer.LIVE)[0]
        sequencer.dispatch(pool, click.slot, click.event, at)
        transport.beats -= 1
        click.event.key, click.event.value = WEAK_CLICK
    if transport.clock == transport.begins:
        for index in range(len(plan.parts)):
            sequencer.chase(pool, plan.parts, index, transport.position, transport.clock + 0, view(0, 0, EVENT), True)


@inline
def _corner(corners: Array, transport: Row) -> Row:
    at = min(transport.corner, len(corners) - 1)
    while at and corners[at].frame > transport.position:
        at -= 1
    while at + 1 < len(corners) and corners[at + 1].frame <= transport.position:
        at += 1
    transport.corner = at
    return corners[at]


@inline
def _value_at(mover: Row, tick: float) -> float:
    points = view(mover.points, 2 * mover.count, np.float64)
    ticks, values, at = points[: mover.count], points[mover.count :], mover.cursor
    while at and ticks[at] > tick:
        at -= 1
    while at + 1 < mover.count and ticks[at + 1] <= tick:
        at += 1
    mover.cursor = at
    if at + 1 == mover.count or tick < ticks[at]:
        return values[at]
    return values[at] + (values[at + 1] - values[at]) * (tick - ticks[at]) / (ticks[at + 1] - ticks[at])


@kernel
def _automate(plan: Plan, transport: Row, rate: float) -> None:
    corner = _corner(plan.corners, transport)
    for follower in plan.followers:
        params = floats(follower, BPM + 1)
        if params[BPM] != np.float32(corner.bpm):
            params[BPM], params[CHANGED] = corner.bpm, 1
    fade = QUANTUM / rate / FADE_SECONDS
    for mover in plan.movers:
        if mover.count:
            tick = corner.tick + (transport.position + QUANTUM - mover.lag - corner.frame) * corner.ticks_per_frame
            mover.target = _value_at(mover, tick)
        params = floats(mover.params, mover.index + 1)
        gap = mover.target - params[mover.index]
        if gap:
            glide = 1 / (1 + (AUTOMATION_SECONDS if mover.count else GLIDE_SECONDS) * rate / QUANTUM)
            step = min(max(gap, -fade), fade) if mover.manner == FADE else gap * glide
            arrives = transport.fresh or mover.manner == JUMP or abs(gap) < 1e-5 * (1 + abs(mover.target))
            params[mover.index] = mover.target if arrives else params[mover.index] + step
            params[CHANGED] = 1
    transport.fresh = False


@entry
def run(
    plan: Plan, pool: Pool, transports: Array, paces: Array, live: Array, feeds: Array, taps: Array, peaks: Array
) -> None:
    """Fill the ring `taps`, [signal, quantum, side, frame], and raise their `peaks`. `feeds` are such signals' addresses."""
    transport, pace = transports[0], paces[0]
    while pace.written < pace.until:
        if pace.written * QUANTUM - pace.read >= pace.ahead:
            call(pace.nap, pace.nap_length, 0, 0, 0)
            continue
        quantum = pace.written % taps.shape[1]
        _automate(plan, transport, pool.rate)
        while transport.read < transport.written:
            item = live[transport.read % sequencer.LIVE_RING]
            sequencer.dispatch(pool, item.slot, item.event, transport.clock)
            transport.read += 1
        if transport.begins and transport.clock <= transport.begins:
            _count_in(plan, pool, transport)
        if transport.playing and transport.clock >= transport.begins:
            _sequence(plan, pool, transport)
        stale = False
        for part in plan.parts:
            stale |= pool.channels[part.slot].stale
        if stale:
            retune(pool)
            for part in plan.parts:
                pool.channels[part.slot].stale = False
        lift_keys(pool, transport.clock)
        render_voices(pool)
        for index, feed in enumerate(plan.feeds):
            _feed(floats(feed, STEREO), feeds[index], quantum)
        for step in plan.steps:
            call(step.function, step.params, step.state, step.audio, step.other)
        for index, tap in enumerate(plan.taps):
            _tap(taps[index, quantum], floats(tap, STEREO), peaks[index])
        transport.clock += QUANTUM
        fence()
        pace.written += 1
