import { ref } from "vue"
import { eachNote } from "@/song/played"
import { ID, LENGTH, pitchOf, SIZE, START, velocityOf } from "@/song/rows"
import { clamp } from "@/ui/drag"
import { GRIDS } from "../grids"
import type { Studio } from "../studio"
import { newPreview } from "../surface/edits"
import type { Box, Pointer } from "../surface/gesture"

export interface Note {
  start: number
  length: number
  pitch: number
  velocity: number
}

export interface NotePreview {
  /** What happens to the selected notes. */
  ticks?: number
  semitones?: number
  longer?: number
  isCopy?: boolean
  added?: Note[]
  erased?: ReadonlySet<number>
  velocities?: ReadonlyMap<number, number>
}

/** Where pitches lie in the piano roll, and what its gestures are showing. */
export function layOut(studio: Studio) {
  const { song, prefs, roll: view, notes } = studio
  const state = studio.kept.roll
  const height = ref(0)
  const y = (pitch: number) => (127 - pitch) * state.keyHeight - Math.round(state.top)
  const pitchAt = (at: number) => clamp(127 - Math.floor((at + Math.round(state.top)) / state.keyHeight), 0, 127)
  const scrollTo = (top: number) => void (state.top = clamp(top, 0, 128 * state.keyHeight - height.value))

  function noteAt(at: Pointer): (Note & { id: number }) | undefined {
    const [{ rows }, pitch, tick] = [notes.value, pitchAt(at.y), view.tick(at.x)]
    let found = -1
    eachNote(notes.value, tick - 1 / view.scale, tick + 1, (row) => pitchOf(rows, row) === pitch && (found = row))
    if (found >= 0)
      return {
        id: rows[found + ID],
        start: rows[found + START],
        length: rows[found + LENGTH],
        pitch,
        velocity: velocityOf(rows, found),
      }
  }

  const isShown = (pitch: number) => y(pitch) >= 0 && y(pitch) + state.keyHeight <= height.value

  function pitchesInView() {
    const pitches: number[] = []
    eachNote(notes.value, view.start, view.end, (at) => pitches.push(pitchOf(notes.value.rows, at)))
    return pitches.sort((a, b) => a - b)
  }

  /** Where an empty track's notes are likely to go. */
  function homePitch() {
    const sound = studio.track.value?.instrument
    if (sound?.kind === "synth") return sound.preset.includes("Bass") ? 38 : 64
    if (sound?.kind !== "sampler") return 64
    return sound.bank === 128 ? 43 : sound.program >> 3 === 4 ? 38 : 64
  }

  /** Scroll to the track's notes, unless they are in view. With `keepTime`, only up or down. */
  function showNotes(keepTime = false) {
    const { rows } = notes.value
    if (rows.length && !keepTime && !pitchesInView().length)
      view.scrollTo(song.bars.at(rows[rows[START] > view.end ? START : rows.length - SIZE + START]).start)
    const pitches = pitchesInView()
    if (pitches.length && pitches.every(isShown)) return
    const [low, high] = pitches.length
      ? [pitches[Math.floor(pitches.length * 0.02)], pitches[Math.floor(pitches.length * 0.98)]]
      : [homePitch(), homePitch()]
    state.keyHeight = Math.min(state.keyHeight, Math.max(10, Math.floor(height.value / (high - low + 2))))
    scrollTo((127.5 - (low + high) / 2) * state.keyHeight - height.value / 2)
  }

  return {
    ...studio,
    view,
    state,
    height,
    y,
    pitchAt,
    noteAt,
    reveal: showNotes,
    hasNotesInView: () => pitchesInView().some(isShown),
    preview: newPreview<NotePreview>(),
    marquee: newPreview<Box>(),
    /** Ctrl sets snapping aside. */
    snapped: (tick: number, at: Pointer, down = false) =>
      Math.round(song.bars.snap(tick, at.ctrl ? 1 : GRIDS[prefs.noteGrid], down)),
    sound: (pitch: number, velocity = studio.pen.velocity) =>
      studio.player.sound(studio.track.value!.id, pitch, velocity),
    scrollY: (pixels: number) => scrollTo(state.top + pixels),
    zoomY(factor: number, at: number) {
      const keys = (state.top + at) / state.keyHeight
      state.keyHeight = clamp(state.keyHeight + Math.sign(factor - 1), 5, 32)
      scrollTo(keys * state.keyHeight - at)
    },
  }
}

export type Roll = ReturnType<typeof layOut>
