/** Notes and events as the server packs them: four 32-bit words each, in order of start. */
export type Rows = Int32Array
export type RowKind = "notes" | "events"

export const SIZE = 4
export const [ID, START, LENGTH, BYTES] = [0, 1, 2, 3]
export const [LANE, VALUE] = [2, 3]
export const [BEND, PRESSURE] = [128, 129]
export const NO_ROWS: Rows = new Int32Array()

export const pitchOf = (rows: Rows, at: number) => rows[at + BYTES] & 255
export const velocityOf = (rows: Rows, at: number) => (rows[at + BYTES] >> 8) & 255
export const articulationOf = (rows: Rows, at: number) => rows[at + BYTES] >> 16
export const asRows = (bytes: Uint8Array): Rows => new Int32Array(bytes.slice().buffer)

export function idsOf(rows: Rows): number[] {
  return Array.from({ length: rows.length / SIZE }, (_, row) => rows[row * SIZE + ID])
}

/** The offset of the first row that starts at or after a tick. */
export function firstFrom(rows: Rows, tick: number): number {
  let [low, high] = [0, rows.length / SIZE]
  while (low < high) {
    const middle = (low + high) >> 1
    if (rows[middle * SIZE + START] < tick) low = middle + 1
    else high = middle
  }
  return low * SIZE
}

/** Both lists in one, in order of start and id, without the old rows that have these ids. */
export function merged(old: Rows, added: Rows, removed = new Set<number>()): Rows {
  if (!old.length) return added
  const rows = new Int32Array(old.length + added.length)
  let [from, next, to] = [0, 0, 0]
  while (from < old.length || next < added.length) {
    const isOld =
      next >= added.length ||
      (from < old.length && (old[from + START] - added[next + START] || old[from] - added[next]) <= 0)
    const source = isOld ? old : added
    const at = isOld ? (from += SIZE) - SIZE : (next += SIZE) - SIZE
    if (isOld && removed.has(old[at + ID])) continue
    for (let word = 0; word < SIZE; word++) rows[to++] = source[at + word]
  }
  return rows.subarray(0, to)
}
