import { encode } from "@msgpack/msgpack"
import { expect, test } from "vitest"
import { pitchName, scaleOf } from "./pitches"
import { playedOn } from "./played"
import { Song } from "./song"
import { Bars, QUARTER, secondsAt } from "./time"

const rows = (...words: number[][]) => new Uint8Array(new Int32Array(words.flat()).buffer)

test("patches move notes, and a clip plays them through its window and its loop", () => {
  const song = new Song()
  const clip = { id: 9, track_id: 1, start: 100, length: 25, offset: 5, loop: { local_start: 0, length: 20 } }
  song.apply(
    encode({
      records: [["clips", 9, null, clip]],
      rows: [["notes", 1, 9, rows(), rows([1, 0, 4, 60], [2, 8, 4, 62], [3, 30, 4, 64])]],
    }),
  )
  song.apply(encode({ records: [], rows: [["notes", 1, 9, rows([2, 8, 4, 62]), rows([2, 18, 4, 63])]] }))
  expect([...playedOn(song, 1, "notes").rows]).toEqual([2, 113, 2, 63, 1, 115, 4, 60])
})

test("bars follow the meter map, and snapping counts from each bar", () => {
  const bars = new Bars([
    { tick: 0, numerator: 7, denominator: 8 },
    { tick: 5 * QUARTER, numerator: 3, denominator: 4 },
  ])
  expect([...bars.between(0, 9 * QUARTER)].map(({ start }) => start / QUARTER)).toEqual([0, 3.5, 5, 8])
  expect([bars.snap(4.4 * QUARTER, QUARTER) / QUARTER, bars.position(6.25 * QUARTER)]).toEqual([4.5, "3.2.2"])
})

test("a tempo ramp takes the time that the server gives it", () => {
  const tempos = [
    { tick: 0, bpm: 60, ramp: true },
    { tick: 16 * QUARTER, bpm: 120, ramp: false },
  ]
  expect(secondsAt(tempos, 20 * QUARTER)).toBeCloseTo(16 * Math.LN2 + 2, 6)
})

test("a key gives its scale and its spelling", () => {
  expect([...scaleOf("D dorian").tones].sort((a, b) => a - b)).toEqual([0, 2, 4, 5, 7, 9, 11])
  expect([pitchName(63, scaleOf("C minor")), pitchName(63, scaleOf("E major"))]).toEqual(["E♭4", "D♯4"])
})
