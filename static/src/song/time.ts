import type { Head } from "./types"

export const QUARTER = 13440
export const WHOLE = 4 * QUARTER
export const MAX_TICK = 40000 * QUARTER

export interface Bar {
  number: number
  start: number
  end: number
  beat: number
}

export const inForce = <T extends { tick: number }>(points: T[], tick: number) =>
  points.findLast((point) => point.tick <= tick)

/** Where the bars lie, for drawing and snapping. */
export class Bars {
  private parts: { tick: number; end: number; number: number; length: number; beat: number }[] = []

  constructor(meters: Head["meters"]) {
    let number = 1
    meters.forEach(({ tick, numerator, denominator }, index) => {
      const [beat, end] = [WHOLE / denominator, meters[index + 1]?.tick ?? Infinity]
      this.parts.push({ tick, end, number, length: numerator * beat, beat })
      number += Math.ceil((end - tick) / (numerator * beat))
    })
  }

  at(tick: number): Bar {
    const part = inForce(this.parts, tick) ?? this.parts[0]
    const count = Math.max(0, Math.floor((tick - part.tick) / part.length))
    const start = part.tick + count * part.length
    return { number: part.number + count, start, end: Math.min(start + part.length, part.end), beat: part.beat }
  }

  *between(start: number, end: number): Generator<Bar> {
    for (let bar = this.at(start); bar.start < end; bar = this.at(bar.end)) yield bar
  }

  /** `grid` is in ticks from the start of the bar: Infinity for whole bars, 1 for none. */
  snap(tick: number, grid: number, down = false): number {
    const bar = this.at((tick = Math.max(0, tick)))
    const step = Math.min(grid, bar.end - bar.start)
    const before = bar.start + Math.floor((tick - bar.start) / step) * step
    const after = Math.min(before + step, bar.end)
    return down || tick - before < after - tick ? before : after
  }

  position(tick: number): string {
    const bar = this.at(tick)
    const within = Math.max(0, tick - bar.start)
    return `${bar.number}.${Math.floor(within / bar.beat) + 1}.${Math.floor((within % bar.beat) / (QUARTER / 4)) + 1}`
  }
}

export function bpmAt(tempos: Head["tempos"], tick: number): number {
  const index = Math.max(
    0,
    tempos.findLastIndex((tempo) => tempo.tick <= tick),
  )
  const [tempo, next] = [tempos[index], tempos[index + 1]]
  return tempo.ramp && next
    ? tempo.bpm + ((next.bpm - tempo.bpm) * (tick - tempo.tick)) / (next.tick - tempo.tick)
    : tempo.bpm
}

/** For display; the server times the sound. */
export function secondsAt(tempos: Head["tempos"], tick: number): number {
  let seconds = 0
  for (let index = 0; tempos[index]?.tick < tick; index++) {
    const { tick: start, bpm, ramp } = tempos[index]
    const end = Math.min(tick, tempos[index + 1]?.tick ?? tick)
    const last = ramp ? bpmAt(tempos, end) : bpm
    seconds += (((end - start) / QUARTER) * 60) / (last === bpm ? bpm : (last - bpm) / Math.log(last / bpm))
  }
  return seconds
}

export const clock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`
