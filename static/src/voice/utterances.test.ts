import { expect, test } from "vitest"
import { Utterances } from "./utterances"

/** The lengths, in seconds, of the utterances in stretches of [level, seconds]. */
function cut(stretches: number[][], isHeld = false) {
  const utterances = new Utterances()
  return stretches
    .flatMap(([level, seconds]) => Array.from({ length: 50 * seconds }, () => new Float32Array(320).fill(level)))
    .flatMap((frame) => utterances.take(frame, isHeld)?.length ?? [])
    .map((frames) => frames / 50)
}

test.each([0, 0.001, 0.03])("a pause ends speech and a breath does not, over a hum of %f", (hum) => {
  const speech = [0.2, 1]
  expect(cut([[hum, 2], speech, [hum, 0.5], speech, [hum, 2], speech, [hum, 1]])).toEqual([3.8, 2.3])
})

test("a click is no speech, and a held key outlasts pauses", () => {
  const around = (sound: number[]) => [[0, 1], sound, [0, 3]]
  expect(cut(around([0.9, 0.04]))).toEqual([])
  expect(cut(around([0.2, 1]), true)).toEqual([])
})
