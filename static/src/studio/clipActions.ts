import { LANE, SIZE, START, VALUE } from "@/song/rows"
import type { Clip, Edit } from "@/song/types"
import type { Selection } from "./commands"
import { stepOf } from "./grids"
import { noteAt } from "./noteActions"
import type { Studio } from "./studio"

type NewClip = Extract<Edit, { op?: "add_clip" }>

let clipboard: NewClip[] = []

export const selectedClips = ({ song, clipIds }: Studio) =>
  [...clipIds.value].flatMap((id) => song.tables.clips.get(id) ?? [])

/** Runs when its turn comes, so that it finds the clips that an earlier key press is still making. */
export function editClips(studio: Studio, edit: (ids: number[], clips: Clip[]) => Edit | Edit[]) {
  const edits = () => {
    const clips = selectedClips(studio)
    return clips.length
      ? [
          edit(
            clips.map(({ id }) => id),
            clips,
          ),
        ].flat()
      : []
  }
  return studio.editor.send(edits, "")
}

/** A clip with all that it holds, in a form that makes it again, here or in another project. */
function copyOf({ song }: Studio, { id, ...clip }: Clip): NewClip {
  const [notes, events] = [song.rows("notes", id), song.rows("events", id)]
  const offsets = (rows: Int32Array) => Array.from({ length: rows.length / SIZE }, (_, row) => row * SIZE)
  const shift = -Math.min(0, notes[START] ?? 0, events[START] ?? 0) // hidden notes may lie before local zero
  return {
    op: "add_clip",
    ...clip,
    offset: clip.offset + shift,
    loop: clip.loop && { ...clip.loop, local_start: clip.loop.local_start + shift },
    local_notes: offsets(notes).map((at) => ({ ...noteAt(notes, at), start: notes[at + START] + shift })),
    local_events: offsets(events).map((at) => ({
      start: events[at + START] + shift,
      lane: events[at + LANE],
      value: events[at + VALUE],
    })),
  }
}

export function clipSelection(studio: Studio): Selection {
  const { song, player, clipIds, prefs } = studio
  function span(): [number, number] {
    const clips = selectedClips(studio)
    return [Math.min(...clips.map(({ start }) => start)), Math.max(...clips.map(({ start, length }) => start + length))]
  }
  const step = (tick: number) => stepOf(prefs.clipGrid, song.bars.at(tick).end - song.bars.at(tick).start)

  return {
    isEmpty: !selectedClips(studio).length,
    canPaste: clipboard.length > 0,
    span,
    selectAll: () => (clipIds.value = new Set(song.tables.clips.keys())),
    clear: () => (clipIds.value = new Set()),
    remove: () => editClips(studio, (ids) => ({ op: "remove_clips", ids })),
    copy() {
      const [start] = span()
      clipboard = selectedClips(studio).map((clip) => copyOf(studio, { ...clip, start: clip.start - start }))
    },
    /** Clips from one track go to the chosen track; clips from several go back to theirs. */
    paste() {
      const at = song.bars.snap(player.tick.value, step(player.tick.value))
      const chosen = clipboard.every(({ track_id }) => track_id === clipboard[0].track_id)
        ? studio.track.value?.id
        : undefined
      studio.selectNew(
        studio.editor.edit(
          ...clipboard.map((clip) => ({ ...clip, start: clip.start + at, track_id: chosen ?? clip.track_id })),
        ),
      )
    },
    duplicate: () =>
      studio.selectNew(
        editClips(studio, (ids) => ({ op: "move_clips", ids, ticks: span()[1] - span()[0], duplicate: true })),
      ),
    nudge: (steps) =>
      editClips(studio, (ids) => ({ op: "move_clips", ids, ticks: Math.max(-span()[0], steps * step(span()[0])) })),
  }
}
