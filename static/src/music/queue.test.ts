import { expect, test } from "vitest"
import { insert, move, remove, shuffle, straighten, type Queue } from "./queue"

test("whatever is done to a queue, the current song stays current and both orders hold the same songs", () => {
  let seed = 1
  const below = (count: number) => (seed = (seed * 48271) % 2147483647) % count
  let queue: Queue = { ids: [1, 2, 3, 2], index: 1, straight: null }
  for (let step = 0; step < 2000; step++) {
    const [current, at] = [queue.ids[queue.index], below(queue.ids.length)]
    queue = [
      () => (queue.straight ? straighten(queue) : shuffle(queue)),
      () => insert(queue, [below(9)], !below(2)),
      () => (at === queue.index ? queue : remove(queue, at)),
      () => move(queue, at, below(queue.ids.length)),
    ][below(4)]()
    expect(queue.ids[queue.index]).toBe(current)
    expect(straighten(queue).ids.toSorted()).toEqual(queue.ids.toSorted())
  }
})
