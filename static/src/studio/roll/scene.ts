import { t, te } from "@/i18n"
import { isBlack, pitchName } from "@/song/pitches"
import { isDrums } from "@/song/types"
import { openMenu } from "@/ui/menu"
import { palette } from "@/ui/theme"
import { commandItems } from "../commands"
import { articulationItems } from "../noteActions"
import { drawLabel } from "../surface/drawing"
import { newPreview, selectionWith } from "../surface/edits"
import type { Pointer, Scene } from "../surface/gesture"
import { drawRoll } from "./drawNotes"
import { drawNote, eraseNotes, moveNotes, paintNotes, resizeNotes, selectNotes } from "./gestures"
import type { Note, Roll } from "./layout"

export function notesScene(roll: Roll): Scene {
  const { view, prefs, noteIds } = roll
  let pressedNote: number | undefined // of the press before this one, so that a double click never undoes its own drawing
  let lastNote: number | undefined

  function edgeAt(note: Note, at: Pointer) {
    const edge = Math.min(at.isTouch ? 12 : 6, (note.length * view.scale) / 4)
    return view.x(note.start + note.length) - at.x < edge
      ? "end"
      : at.x - view.x(note.start) < edge
        ? "start"
        : undefined
  }

  return {
    scrollY: roll.scrollY,
    zoomY: roll.zoomY,
    draw(context, width, height) {
      drawRoll(context, roll, width, (roll.height.value = height))
    },
    cursor(at) {
      const note = roll.noteAt(at)
      if (prefs.tool === "erase") return "not-allowed"
      return note ? (edgeAt(note, at) ? "ew-resize" : "move") : prefs.tool === "select" ? "" : "crosshair"
    },
    press(from) {
      roll.focus.value = "notes"
      const note = roll.noteAt(from)
      ;[pressedNote, lastNote] = [lastNote, note?.id]
      if (prefs.tool === "erase") return eraseNotes(roll, from)
      if (!note) {
        if (prefs.tool === "select" || from.shift) return selectNotes(roll, from)
        noteIds.value = new Set()
        return (prefs.tool === "paint" ? paintNotes : drawNote)(roll, from)
      }
      noteIds.value = selectionWith(noteIds.value, note.id, from)
      Object.assign(roll.pen, { length: note.length, velocity: note.velocity })
      roll.sound(note.pitch, note.velocity)
      const edge = edgeAt(note, from)
      if (noteIds.value.has(note.id)) return edge ? resizeNotes(roll, note, edge) : moveNotes(roll, note, from)
    },
    doubleClick(at) {
      if (lastNote && lastNote === pressedNote)
        roll.editor.edit({ op: "remove_notes", track_id: roll.track.value!.id, ids: [lastNote] })
      else if (!lastNote && prefs.tool === "select") drawNote(roll, at).end(at, false)
    },
    menu(at, event) {
      const note = roll.noteAt(at)
      roll.focus.value = "notes"
      if (note) noteIds.value = selectionWith(noteIds.value, note.id, { ...at, shift: false })
      openMenu(event, [
        ...commandItems(roll, "cut", "copy", "paste", "duplicate", "remove", "selectAll"),
        null,
        ...commandItems(roll, "quantize", "humanize", "legato", "octaveUp", "octaveDown"),
        null,
        ...articulationItems(roll),
      ])
    },
  }
}

/** The keyboard at the roll's side, which names the drums on a drum track. */
export function keysScene(roll: Roll): Scene {
  const held = newPreview<number>()

  function hold(pitch?: number) {
    if (pitch === held.value) return
    if (held.value !== undefined) roll.player.sound(roll.track.value!.id, held.value, 0)
    if (pitch !== undefined) roll.player.sound(roll.track.value!.id, pitch, roll.pen.velocity, null)
    held.value = pitch
  }

  return {
    scrollY: roll.scrollY,
    zoomY: roll.zoomY,
    cursor: () => "pointer",
    press(from) {
      hold(roll.pitchAt(from.y))
      let last = from.y
      return {
        move: (to) => (from.isTouch ? roll.scrollY(last - (last = to.y)) : hold(roll.pitchAt(to.y))),
        end: () => hold(),
        cancel: () => hold(),
      }
    },
    draw(context, width, height) {
      const [colors, { keyHeight }, drums] = [palette.value, roll.state, isDrums(roll.track.value)]
      context.fillStyle = drums ? colors.panel : colors["white-key"]
      context.fillRect(0, 0, width, height)
      for (let pitch = roll.pitchAt(height); pitch <= roll.pitchAt(0); pitch++) {
        const [y, black] = [roll.y(pitch), !drums && isBlack(pitch)]
        context.fillStyle = drums ? colors.line : colors.theme === "dark" ? colors.dim : colors.strong
        if (black) context.fillRect(0, y + (keyHeight >> 1), width, 1)
        else if (drums || pitch % 12 === 0 || pitch % 12 === 5) context.fillRect(0, y + keyHeight - 1, width, 1)
        context.fillStyle = held.value === pitch ? colors.accent : colors["black-key"]
        if (black || held.value === pitch) context.fillRect(0, y, black ? width * 0.6 : width, keyHeight - 1)
        context.fillStyle = drums ? colors.dim : colors.ink
        if (drums && keyHeight > 9)
          drawLabel(
            context,
            te(`drum.${pitch}`) ? t(`drum.${pitch}`) : pitchName(pitch),
            6,
            y + keyHeight / 2,
            width - 8,
          )
        else if (pitch % 12 === 0) context.fillText(pitchName(pitch), width - 22, y + keyHeight / 2)
      }
    },
  }
}
