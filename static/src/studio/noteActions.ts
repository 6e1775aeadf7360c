import { t } from "@/i18n"
import { articulationOf, ID, idsOf, LENGTH, pitchOf, SIZE, START, velocityOf, type Rows } from "@/song/rows"
import type { Edit } from "@/song/types"
import type { MenuItem } from "@/ui/menu"
import type { Selection } from "./commands"
import { stepOf } from "./grids"
import type { Studio } from "./studio"

export const ARTICULATIONS = ["normal", "pizzicato", "muted", "tremolo"] as const

export const noteAt = (rows: Rows, at: number) => ({
  start: rows[at + START],
  length: rows[at + LENGTH],
  pitch: pitchOf(rows, at),
  velocity: velocityOf(rows, at),
  articulation: ARTICULATIONS[articulationOf(rows, at)],
})

let clipboard: ReturnType<typeof noteAt>[] = []

/** In order of start. A looped note counts once. */
export function selectedNotes({ notes, noteIds }: Studio) {
  const [{ rows }, left, found] = [
    notes.value,
    new Set(noteIds.value),
    [] as (ReturnType<typeof noteAt> & { id: number })[],
  ]
  for (let at = 0; at < rows.length && left.size; at += SIZE)
    if (left.delete(rows[at + ID])) found.push({ id: rows[at + ID], ...noteAt(rows, at) })
  return found
}

/** Runs when its turn comes, so that it finds the notes that an earlier key press is still making. With `orAll`, no selection means every note. */
export function editNotes(studio: Studio, edit: (picked: { track_id: number; ids: number[] }) => Edit, orAll = false) {
  const edits = () => {
    const picked = selectedNotes(studio).map(({ id }) => id)
    const ids = picked.length || !orAll ? picked : [...new Set(idsOf(studio.notes.value.rows))]
    return ids.length ? [edit({ track_id: studio.track.value!.id, ids })] : []
  }
  return studio.editor.send(edits, "")
}

export function gridOf({ song, prefs }: Studio, tick: number) {
  const bar = song.bars.at(tick)
  return stepOf(prefs.noteGrid, bar.end - bar.start)
}

export function noteSelection(studio: Studio): Selection {
  const { song, player, noteIds } = studio
  function span(): [number, number] {
    const notes = selectedNotes(studio)
    return [notes[0].start, notes.reduce((end, note) => Math.max(end, note.start + note.length), 0)]
  }

  return {
    isEmpty: !selectedNotes(studio).length,
    canPaste: clipboard.length > 0 && studio.track.value?.kind === "instrument",
    span,
    selectAll: () => (noteIds.value = new Set(idsOf(studio.notes.value.rows))),
    clear: () => (noteIds.value = new Set()),
    remove: () => editNotes(studio, (picked) => ({ op: "remove_notes", ...picked })),
    copy() {
      const notes = selectedNotes(studio)
      clipboard = notes.map(({ start, length, pitch, velocity, articulation }) => ({
        start: start - notes[0].start,
        length,
        pitch,
        velocity,
        articulation,
      }))
    },
    paste() {
      const at = song.bars.snap(player.tick.value, gridOf(studio, player.tick.value))
      studio.selectNew(
        studio.editor.edit({
          op: "add_notes",
          track_id: studio.track.value!.id,
          notes: clipboard.map((note) => ({ ...note, start: note.start + at })),
        }),
      )
    },
    /** The copy follows on the next bar, or for a short figure on the next beat or step. */
    duplicate() {
      const copying = editNotes(studio, (picked) => {
        const [start, end] = span()
        const bar = song.bars.at(start)
        const unit = [bar.end - bar.start, bar.beat].find((length) => end - start > length / 2) ?? gridOf(studio, start)
        return { op: "move_notes", ...picked, ticks: Math.ceil((end - start) / unit) * unit, duplicate: true }
      })
      studio.selectNew(copying)
    },
    nudge: (steps) =>
      editNotes(studio, (picked) => ({
        op: "move_notes",
        ...picked,
        ticks: Math.max(-span()[0], steps * gridOf(studio, span()[0])),
      })),
  }
}

export async function transpose(studio: Studio, semitones: number) {
  await editNotes(studio, (picked) => ({ op: "move_notes", ...picked, semitones }))
  const notes = selectedNotes(studio)
  for (const { start, pitch, velocity } of notes.slice(0, 6))
    if (start === notes[0].start) studio.player.sound(studio.track.value!.id, pitch, velocity)
}

export function articulationItems(studio: Studio): MenuItem[] {
  const sound = studio.track.value?.instrument
  const others =
    (sound?.kind === "sampler" && sound.bank < 128 && studio.catalog.value?.articulations[sound.program]) || []
  const notes = selectedNotes(studio)
  return (others.length && notes.length ? (["normal", ...others] as const) : []).map((articulation) => ({
    label: t(`articulation.${articulation}`),
    checked: notes.every((note) => note.articulation === articulation),
    run: () => editNotes(studio, (picked) => ({ op: "articulate", ...picked, articulation })),
  }))
}
