import { expect, test } from "vitest"
import { freePlace, overlaps, type Box } from "./placing"

test("a new block gets the place that it wants if that is free, and never covers another", () => {
  let seed = 7
  const random = (most: number) => (seed = (seed * 48_271) % 2_147_483_647) % most
  const taken: Box[] = []
  for (let count = 0; count < 150; count++) {
    const wanted = { x: random(3000), y: random(3000), width: 100 + random(400), height: 100 + random(600) }
    const place = freePlace(wanted, taken)
    expect(taken.filter((box) => overlaps(box, place))).toEqual([])
    if (!taken.some((box) => overlaps(box, wanted, 24))) expect(place).toEqual(wanted)
    taken.push(place)
  }
})
