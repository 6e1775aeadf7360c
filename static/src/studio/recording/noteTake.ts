import { api, newKey } from "@/api/client"
import type { Player } from "@/audio/player"
import type { Editor } from "@/song/editor"
import { QUARTER } from "@/song/time"
import type { Played } from "./midi"
import { Phrase } from "./phrase"

const FLUSH_MS = 100
const EARLY = QUARTER / 4 // a note this far before the start was meant for it

/** Writes what is played into the song as it ends, all in one undo step. With `shelves`, each pass of a loop is a take. */
export function recordNotes(
  editor: Editor,
  player: Player,
  track_id: number,
  loop: [number, number] | null,
  shelves: boolean,
) {
  const [group, start, span] = [newKey(), player.tick.value, loop ? loop[1] - loop[0] : Infinity]
  const passOf = (tick: number) => (loop ? Math.max(0, Math.floor((tick + EARLY - loop[0]) / span)) : 0)
  const phrase = new Phrase(track_id, (tick) =>
    passOf(tick) ? Math.max(loop![0], tick - passOf(tick) * span) : Math.max(start, tick),
  )
  let [last, passes, written] = [start, 0, -1]

  function unrolled(tick: number) {
    if (tick < last - span / 2 && last > start) passes++
    last = tick
    return passes ? tick + passes * span : tick
  }

  function flush() {
    unrolled(player.tickAt(performance.now()))
    const edits = phrase.take()
    if (edits.length) editor.send(() => edits, group)
  }

  function rescue() {
    phrase.liftAll(unrolled(player.tickAt(performance.now())))
    const body = { edits: phrase.take(), key: newKey(), group }
    if (body.edits.length) api.POST("/api/projects/{id}/edits", { params: editor.params, body, keepalive: true })
  }

  const timer = setInterval(flush, FLUSH_MS)
  addEventListener("pagehide", rescue)
  return {
    hear(played: Played, heard: number) {
      const tick = unrolled(heard)
      const isPress = played.type === "note" && played.velocity > 0
      if (isPress && tick < start - EARLY) return
      if (isPress && shelves && loop && passOf(tick) > written) {
        phrase.liftAll(tick)
        const edits = [...phrase.take(), { op: "shelve_take" as const, track_id, start: loop[0], end: loop[1] }]
        editor.send(() => edits, group)
        written = passOf(tick)
      }
      phrase.add({ played, tick })
    },
    stop() {
      clearInterval(timer)
      removeEventListener("pagehide", rescue)
      phrase.liftAll(passes ? last + passes * span : last)
      flush()
    },
  }
}
