import { firstFrom, LENGTH, merged, NO_ROWS, SIZE, START, type RowKind, type Rows } from "./rows"
import type { Song } from "./song"
import type { Clip } from "./types"

/** The stretches that a clip plays: where each starts in the song and in the clip, and its length. */
export function* passes(clip: Clip): Generator<[start: number, local: number, length: number]> {
  const { loop } = clip
  for (let start = clip.start; start < clip.start + clip.length;) {
    let local = clip.offset + start - clip.start
    if (loop && local >= loop.local_start) local = loop.local_start + ((local - loop.local_start) % loop.length)
    const length = Math.min(clip.start + clip.length - start, loop ? loop.local_start + loop.length - local : Infinity)
    yield [start, local, length]
    start += length
  }
}

export interface Played {
  /** In song time. A looped note's repeats share its id. */
  rows: Rows
  longest: number
}

const cache = {
  notes: new WeakMap<Clip, Played & { source: Rows }>(),
  events: new WeakMap<Clip, Played & { source: Rows }>(),
}

export function playedBy(song: Song, clip: Clip, kind: RowKind): Played {
  const source = song.rows(kind, clip.id)
  const known = cache[kind].get(clip)
  if (known?.source === source) return known
  const parts = [...passes(clip)].map(([start, local, length]) => ({
    shift: start - local,
    end: start + length,
    part: source.subarray(firstFrom(source, local), firstFrom(source, local + length)),
  }))
  const rows = new Int32Array(parts.reduce((size, { part }) => size + part.length, 0))
  let [at, longest] = [0, 0]
  for (const { shift, end, part } of parts) {
    rows.set(part, at)
    for (const last = at + part.length; at < last; at += SIZE) {
      rows[at + START] += shift
      if (kind === "notes")
        longest = Math.max(longest, (rows[at + LENGTH] = Math.min(rows[at + LENGTH], end - rows[at + START])))
    }
  }
  cache[kind].set(clip, { rows, longest, source })
  return { rows, longest }
}

/** What a track's unmuted clips play. */
export function playedOn(song: Song, trackId: number, kind: RowKind): Played {
  const parts = song.clipsOf(trackId).flatMap((clip) => (clip.mute ? [] : [playedBy(song, clip, kind)]))
  const join = (lists: Played[]): Rows =>
    lists.length < 2
      ? (lists[0]?.rows ?? NO_ROWS)
      : merged(join(lists.slice(0, lists.length >> 1)), join(lists.slice(lists.length >> 1)))
  return { rows: join(parts), longest: parts.reduce((longest, part) => Math.max(longest, part.longest), 0) }
}

/** Calls back with the offset of each note that sounds within a range. */
export function eachNote({ rows, longest }: Played, start: number, end: number, visit: (at: number) => void) {
  for (let at = firstFrom(rows, start - longest); at < rows.length && rows[at + START] < end; at += SIZE) {
    if (rows[at + START] + rows[at + LENGTH] > start) visit(at)
  }
}
