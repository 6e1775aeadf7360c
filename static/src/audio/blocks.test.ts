import { expect, test } from "vitest"
import { BLOCK, BlockQueue } from "./blocks"

function setUp() {
  const credits: number[] = []
  const queue = new BlockQueue(
    (blocks) => credits.push(blocks),
    () => {},
  )
  const push = (level: number, epoch = 0, last = false) =>
    queue.push({ epoch, last, ticks: [0, 0], samples: new Float32Array(2 * BLOCK).fill(level) })
  const play = (frames: number) => {
    const left = new Float32Array(frames)
    queue.fill(left, new Float32Array(frames))
    return left
  }
  return { queue, credits, push, play }
}

test("each block played is credited, and a gap lengthens the queue", () => {
  const { queue, credits, push, play } = setUp()
  for (const level of [1, 2, 3]) push(level)
  expect([...new Set(play(4 * BLOCK))]).toEqual([1, 2, 3, 0])
  expect([credits, queue.window]).toEqual([[1, 1, 3], 8])
})

test("the end of a sound is no gap", () => {
  const { credits, push, play } = setUp()
  push(1, 0, true)
  play(2 * BLOCK)
  expect(credits).toEqual([1])
})

test("a new epoch fades the old sound out and drops its late blocks", () => {
  const { queue, push, play } = setUp()
  for (let count = 0; count < 3; count++) push(1)
  play(128)
  queue.restart(1)
  push(1, 0, true)
  const fade = play(BLOCK)
  expect([fade[0], fade[128], fade[256]]).toEqual([1, 0.5, 0])
})

test("playing live shortens the queue by withholding credits", () => {
  const { queue, credits, push, play } = setUp()
  for (let count = 0; count < 6; count++) push(1)
  queue.hurry()
  play(5 * BLOCK)
  expect([credits, queue.window]).toEqual([[1, 1], 3])
})
