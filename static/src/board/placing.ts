export interface Size {
  width: number
  height: number
}
export interface Point {
  x: number
  y: number
}
export type Box = Point & Size

export const GAP = 24

export const overlaps = (a: Box, b: Box, margin = 0) =>
  a.x < b.x + b.width + margin &&
  b.x < a.x + a.width + margin &&
  a.y < b.y + b.height + margin &&
  b.y < a.y + a.height + margin

export const middleOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 })
export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y)

export function around(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))]
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  }
}

/** The place nearest to the wanted one, among that and those next to a box, where nothing would be covered. */
export function freePlace(wanted: Box, taken: Box[]): Box {
  const beside = ({ x, y, width, height }: Box) => [
    { x: x + width + GAP, y },
    { x, y: y + height + GAP },
    { x: x - wanted.width - GAP, y },
    { x, y: y - wanted.height - GAP },
  ]
  return [wanted, ...taken.flatMap(beside)]
    .sort((a, b) => distance(a, wanted) - distance(b, wanted))
    .map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y), width: wanted.width, height: wanted.height }))
    .find((place) => !taken.some((box) => overlaps(place, box, GAP / 2)))!
}
