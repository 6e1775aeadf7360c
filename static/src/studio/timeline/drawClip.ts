import { eachNote, passes, playedBy, type Played } from "@/song/played"
import { LENGTH, pitchOf, SIZE, START } from "@/song/rows"
import { secondsAt } from "@/song/time"
import type { Clip, Track } from "@/song/types"
import { palette } from "@/ui/theme"
import { drawLabel } from "../surface/drawing"
import type { Context } from "../surface/gesture"
import type { Timeline } from "./layout"
import { PEAKS_PER_SECOND, peaksOf } from "./waveforms"

export const TITLE = 13
const compasses = new WeakMap<Played["rows"], [number, number]>()
const [runStarts, runEnds] = [new Int32Array(128), new Int32Array(128)]

export function drawClip(
  context: Context,
  timeline: Timeline,
  clip: Clip,
  track: Track,
  y: number,
  height: number,
  shift = 0,
) {
  const { view } = timeline
  const x = (tick: number) => Math.round(view.x(tick + shift))
  const [left, right] = [Math.max(x(clip.start), -4), Math.min(x(clip.start + clip.length) - 1, view.width.value + 4)]
  if (right < 0 || left > view.width.value) return
  const [width, color] = [Math.max(2, right - left), clip.mute || track.mute ? palette.value.dim : track.color]
  const isSelected = timeline.clipIds.value.has(clip.id)
  context.fillStyle = color
  context.globalAlpha = isSelected ? 0.36 : 0.2
  context.fillRect(left, y + TITLE, width, height - TITLE)
  context.globalAlpha = clip.mute ? 0.5 : 1
  context.fillRect(left, y, width, TITLE)
  if (clip.audio) drawWaveform(context, timeline, clip, x, y + TITLE, height - TITLE)
  else drawNotes(context, timeline, clip, shift, y + TITLE + 2, height - TITLE - 4)
  context.globalAlpha = 1
  context.fillStyle = palette.value.theme === "light" && color !== track.color ? palette.value.back : palette.value.ink
  drawLabel(
    context,
    clip.name || clip.audio?.file.name || track.name,
    Math.max(left, 0) + 4,
    y + TITLE / 2 + 0.5,
    right - Math.max(left, 0) - 6,
  )
  if (clip.loop)
    for (const [start] of [...passes(clip)].slice(1))
      context.fillRect(x(start) - 1, y + TITLE - 2, 1, height - TITLE + 2)
  context.strokeStyle = palette.value.text
  if (isSelected) context.strokeRect(left + 0.5, y + 0.5, width - 1, height - 1)
}

/** Notes that touch on one row of pixels are drawn as one bar, so the cost is bounded by the clip's area. */
function drawNotes(context: Context, { song, view }: Timeline, clip: Clip, shift: number, y: number, height: number) {
  const played = playedBy(song, clip, "notes")
  const { rows } = played
  if (!compasses.has(rows)) {
    let [low, high] = [127, 0]
    for (let at = 0; at < rows.length; at += SIZE)
      [low, high] = [Math.min(low, pitchOf(rows, at)), Math.max(high, pitchOf(rows, at))]
    compasses.set(rows, [low, high])
  }
  const [low, high] = compasses.get(rows)!
  const step = Math.min(2, (height - 2) / (high - low || 1)) / 2
  const top = Math.round(y + (height - 2 - 2 * step * (high - low)) / 2)
  const [origin, scale] = [view.start - shift, view.scale]
  const flush = (line: number) => context.fillRect(runStarts[line], top + 2 * line, runEnds[line] - runStarts[line], 2)
  runEnds.fill(-1)
  eachNote(played, origin, view.end - shift, (at) => {
    const line = Math.round((high - pitchOf(rows, at)) * step)
    const left = Math.max(0, Math.round((rows[at + START] - origin) * scale))
    const right = Math.max(left + 1, Math.round((rows[at + START] + rows[at + LENGTH] - origin) * scale) - 1)
    if (left > runEnds[line]) {
      if (runEnds[line] >= 0) flush(line)
      runStarts[line] = left
    }
    runEnds[line] = Math.max(runEnds[line], right)
  })
  runEnds.forEach((end, line) => end >= 0 && flush(line))
}

function drawWaveform(
  context: Context,
  { song, view, editor }: Timeline,
  clip: Clip,
  x: (tick: number) => number,
  y: number,
  height: number,
) {
  const { file, offset, gain, fade_in, fade_out } = clip.audio!
  const peaks = peaksOf(editor.id, file.hash)
  const seconds = (tick: number) => secondsAt(song.head.tempos, tick)
  const [first, last] = [seconds(clip.start), seconds(clip.start + clip.length)]
  for (const [start, local, length] of passes(clip)) {
    const [left, origin] = [x(start), seconds(start - local) - offset]
    let before = seconds(start + (Math.max(left, 0) - left) / view.scale)
    for (
      let column = Math.max(left, 0);
      peaks && column < Math.min(x(start + length) - 1, view.width.value);
      column++
    ) {
      const now = seconds(start + (column + 1 - left) / view.scale)
      let peak = 0
      for (let at = Math.floor((before - origin) * PEAKS_PER_SECOND); at < (now - origin) * PEAKS_PER_SECOND; at++)
        peak = Math.max(peak, peaks[at] ?? 0)
      const fade = Math.max(0, Math.min(1, (now - first) / fade_in, (last - before) / fade_out))
      const size = Math.max(1, Math.min(1, (peak / 255) * fade * 10 ** (gain / 20)) * (height - 2))
      context.fillRect(column, y + (height - size) / 2, 1, size)
      before = now
    }
  }
  context.save()
  context.strokeStyle = context.fillStyle = palette.value.text
  fadeCorners(song, clip).forEach((corner, side) => {
    context.beginPath()
    context.moveTo(x(clip.start + side * clip.length), y + height)
    context.lineTo(x(corner), y)
    if (side ? fade_out : fade_in) context.stroke()
    context.fillRect(x(corner) - 6 * side, y, 5, 5)
  })
  context.restore()
}

export function secondsPerTick(song: Timeline["song"], clip: Clip) {
  return (secondsAt(song.head.tempos, clip.start + clip.length) - secondsAt(song.head.tempos, clip.start)) / clip.length
}

/** The ticks at which the fade in ends and the fade out starts. */
export function fadeCorners(song: Timeline["song"], clip: Clip) {
  const ticks = (seconds: number) => Math.min(clip.length, seconds / secondsPerTick(song, clip))
  return [clip.start + ticks(clip.audio!.fade_in), clip.start + clip.length - ticks(clip.audio!.fade_out)]
}
