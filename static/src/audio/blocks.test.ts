import { expect, test } from "vitest"
import { BlockQueue, FIRST_WINDOW, RATE } from "./blocks"

function setUp() {
  const credits: number[] = []
  const queue = new BlockQueue(
    (frames) => credits.push(frames),
    () => {},
  )
  const push = (level: number, frames: number, epoch = 0, last = false) =>
    queue.push({ epoch, last, ticks: [0, 0], samples: new Float32Array(2 * frames).fill(level) })
  const play = (frames: number) => {
    const left = new Float32Array(frames)
    for (let at = 0; at < frames; at += 128) queue.fill(left.subarray(at, at + 128), new Float32Array(128))
    return left
  }
  return { queue, credits, push, play }
}

test("what is played is credited in steps, and a gap widens the window", () => {
  const { queue, credits, push, play } = setUp()
  for (const level of [1, 2, 3]) push(level, 1024)
  expect([...new Set(play(4096))]).toEqual([1, 2, 3, 0])
  expect([credits, queue.window]).toEqual([[640, 640, 640, 640, 1152], 3712])
})

test("the end of a sound is no gap", () => {
  const { queue, credits, push, play } = setUp()
  push(1, 512, 0, true)
  play(1024)
  expect([credits, queue.window]).toEqual([[512], FIRST_WINDOW])
})

test("a new epoch fades the old sound out and drops its late blocks", () => {
  const { queue, push, play } = setUp()
  push(1, FIRST_WINDOW)
  play(128)
  queue.restart(1, FIRST_WINDOW)
  push(1, 512, 0, true)
  const fade = play(512)
  expect([fade[0], fade[128], fade[256]]).toEqual([1, 0.5, 0])
})

test("playing live shortens the queue by withholding credit", () => {
  const { queue, credits, push, play } = setUp()
  push(1, FIRST_WINDOW)
  queue.hurry(true)
  play(2176)
  expect([credits, queue.window]).toEqual([[128, 128], 1152])
})

test.each([0, 20, 120])("over a line of %i ms the gaps grow rare, and no frame is lost", (ms) => {
  const { queue, credits, push, play } = setUp()
  const line = Array.from({ length: Math.ceil((ms * RATE) / 128_000) }, () => [] as number[])
  let [given, heard, lateGaps] = [0, 0, 0]
  queue.hurry(true)
  credits.push(FIRST_WINDOW)
  for (let frame = 0; frame < 30 * RATE; frame += 128) {
    line.push(credits.splice(0))
    for (const frames of line.shift()!) {
      push(1, frames)
      given += frames
    }
    const sounds = play(128)[0]
    heard += 128 * sounds
    lateGaps += Number(!sounds && frame > 10 * RATE)
  }
  expect(given - heard).toBeLessThanOrEqual(queue.window)
  expect(lateGaps).toBe(0)
  expect(queue.window).toBeLessThan(1153 + 2 * ms * 48)
})
