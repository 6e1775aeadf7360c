const [USUAL, SLOW] = [30, 100] // milliseconds
const waiting = new Set<() => void>()
let [isTaken, turn] = [false, USUAL]

function next() {
  const [draw] = waiting
  isTaken = waiting.delete(draw)
  if (!isTaken) return
  setTimeout(next, turn)
  draw()
}

/** Chats draw what has arrived one after another, so that a frame costs the same however many of them stream. */
export function inTurn(draw: () => void) {
  waiting.add(draw)
  if (!isTaken) next()
}

/** For as long as a gesture needs the frames. */
export const slowTurns = (isSlow: boolean) => (turn = isSlow ? SLOW : USUAL)
