import { eachNote } from "@/song/played"
import { ID, pitchOf } from "@/song/rows"
import { QUARTER } from "@/song/time"
import { clamp } from "@/ui/drag"
import { stepOf } from "../grids"
import { selectedNotes } from "../noteActions"
import { nothing, previewing } from "../surface/edits"
import { boxOf, type Gesture, type Pointer } from "../surface/gesture"
import type { Note, NotePreview, Roll } from "./layout"

const SHORTEST = QUARTER / 32

function gridStep({ song, prefs }: Roll, tick: number) {
  const bar = song.bars.at(tick)
  return stepOf(prefs.noteGrid, bar.end - bar.start)
}

function adding(roll: Roll, from: Pointer, at: (to: Pointer) => NotePreview): Gesture {
  roll.preview.value = at(from)
  return previewing(
    roll.preview,
    at,
    ({ added = [] }) =>
      added.length > 0 &&
      roll.selectNew(roll.editor.edit({ op: "add_notes", track_id: roll.track.value!.id, notes: added })),
  )
}

/** A click makes a note as long as the last one; a drag sets its length. */
export function drawNote(roll: Roll, from: Pointer): Gesture {
  const [start, pitch] = [roll.snapped(roll.view.tick(from.x), from, true), roll.pitchAt(from.y)]
  roll.sound(pitch)
  return adding(roll, from, (to) => {
    if (to !== from)
      roll.pen.length = Math.max(
        roll.snapped(roll.view.tick(to.x), to) - start,
        to.ctrl ? SHORTEST : gridStep(roll, start),
      )
    return { added: [{ start, pitch, ...roll.pen }] }
  })
}

/** A note on each free step of the grid that the pointer crosses, along one key. */
export function paintNotes(roll: Roll, from: Pointer): Gesture {
  const { view } = roll
  const [anchor, pitch] = [view.tick(from.x), roll.pitchAt(from.y)]
  roll.sound(pitch)
  return adding(roll, from, (to) => {
    const [first, last] = [anchor, view.tick(to.x)].sort((a, b) => a - b)
    const added: Note[] = []
    for (let start = roll.snapped(first, from, true); start <= last;) {
      const length = Math.min(gridStep(roll, start), roll.song.bars.at(start).end - start)
      if (!roll.noteAt({ ...from, x: view.x(start + length / 2) }))
        added.push({ start, length, pitch, velocity: roll.pen.velocity })
      start += length
    }
    return { added }
  })
}

export function eraseNotes(roll: Roll, from: Pointer): Gesture {
  const erased = new Set<number>()
  let last = from
  function sweep(to: Pointer) {
    const steps = Math.ceil(Math.hypot(to.x - last.x, to.y - last.y) / 3) || 1
    for (let step = 1; step <= steps; step++) {
      const note = roll.noteAt({
        ...to,
        x: last.x + ((to.x - last.x) * step) / steps,
        y: last.y + ((to.y - last.y) * step) / steps,
      })
      if (note) erased.add(note.id)
    }
    last = to
    return { erased }
  }
  roll.preview.value = sweep(from)
  return previewing(
    roll.preview,
    sweep,
    () => erased.size > 0 && roll.editor.edit({ op: "remove_notes", track_id: roll.track.value!.id, ids: [...erased] }),
  )
}

/** Moves by whole steps of the grid, so that a note keeps its feel. Alt copies. */
export function moveNotes(roll: Roll, note: Note & { id: number }, from: Pointer): Gesture {
  const { view, noteIds } = roll
  const notes = selectedNotes(roll)
  const [low, high] = notes.reduce(([low, high], { pitch }) => [Math.min(low, pitch), Math.max(high, pitch)], [127, 0])
  const [anchor, line] = [view.tick(from.x), roll.snapped(note.start, from)]
  return previewing<NotePreview>(
    roll.preview,
    (to) => {
      const semitones = clamp(roll.pitchAt(to.y) - note.pitch, -low, 127 - high)
      if (semitones !== (roll.preview.value?.semitones ?? 0)) roll.sound(note.pitch + semitones, note.velocity)
      return {
        ticks: Math.max(-notes[0].start, roll.snapped(line + view.tick(to.x) - anchor, to) - line),
        semitones,
        isCopy: to.alt,
      }
    },
    ({ ticks, semitones, isCopy }) =>
      !!(ticks || semitones) &&
      roll.selectNew(
        roll.editor.edit({
          op: "move_notes",
          track_id: roll.track.value!.id,
          ids: notes.map(({ id }) => id),
          ticks,
          semitones,
          duplicate: isCopy,
        }),
      ),
    () => from.shift || (noteIds.value = new Set([note.id])),
  )
}

export function resizeNotes(roll: Roll, note: Note, edge: "start" | "end"): Gesture {
  const end = note.start + note.length
  return previewing<NotePreview>(
    roll.preview,
    (to) => {
      const [tick, least] = [
        roll.snapped(roll.view.tick(to.x), to),
        Math.min(note.length, to.ctrl ? SHORTEST : gridStep(roll, note.start)),
      ]
      const longer = Math.max(edge === "end" ? tick - end : note.start - tick, least - note.length)
      return { longer, ticks: edge === "end" ? 0 : -longer }
    },
    ({ longer = 0 }) => {
      roll.pen.length = note.length + longer
      const ids = selectedNotes(roll).map(({ id }) => id)
      return roll.editor.edit({
        op: "resize_notes",
        track_id: roll.track.value!.id,
        ids,
        edge,
        ticks: edge === "end" ? longer : -longer,
      })
    },
    nothing,
  )
}

export function selectNotes(roll: Roll, from: Pointer): Gesture {
  const { view, noteIds, notes, state } = roll
  const [kept, anchor, top] = [from.shift ? [...noteIds.value] : [], view.tick(from.x), state.top]
  noteIds.value = new Set(kept)
  return previewing(
    roll.marquee,
    (to) => {
      const box = boxOf({ ...from, x: view.x(anchor), y: from.y + top - state.top }, to)
      const [ids, { rows }, low, high] = [new Set(kept), notes.value, roll.pitchAt(box.bottom), roll.pitchAt(box.top)]
      eachNote(
        notes.value,
        view.tick(box.left),
        view.tick(box.right),
        (at) => pitchOf(rows, at) >= low && pitchOf(rows, at) <= high && ids.add(rows[at + ID]),
      )
      noteIds.value = ids
      return box
    },
    () => false,
  )
}
