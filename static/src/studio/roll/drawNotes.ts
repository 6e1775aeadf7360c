import { t } from "@/i18n"
import { isBlack, pitchName, scaleAt, scaleOf } from "@/song/pitches"
import { eachNote, playedBy } from "@/song/played"
import { articulationOf, ID, LENGTH, pitchOf, START, velocityOf } from "@/song/rows"
import { QUARTER } from "@/song/time"
import { isDrums } from "@/song/types"
import { palette } from "@/ui/theme"
import { GRIDS } from "../grids"
import { ARTICULATIONS } from "../noteActions"
import { drawGrid, drawMarquee } from "../surface/drawing"
import type { Context } from "../surface/gesture"
import type { Roll } from "./layout"

const MOST_GHOSTS = 1500 // beyond this they are only fog
const MOST_LABELS = 400

export function drawRoll(context: Context, roll: Roll, width: number, height: number) {
  drawKeys(context, roll, width, height)
  drawGrid(context, roll.view, roll.song.bars, GRIDS[roll.prefs.noteGrid], height)
  if (roll.prefs.ghosts && roll.view.scale * QUARTER > 5 && !isDrums(roll.track.value)) drawGhosts(context, roll)
  drawNotes(context, roll, height)
  drawMarquee(context, roll.marquee.value)
}

/** Rows outside the key, or else the black keys, are shaded. */
function drawKeys(context: Context, roll: Roll, width: number, height: number) {
  const { view, song, state } = roll
  const colors = palette.value
  const keys = roll.prefs.scale && !isDrums(roll.track.value) ? song.head.keys : []
  context.fillStyle = colors.theme === "dark" ? colors.panel : colors.back
  context.fillRect(0, 0, width, height)
  for (const [index, key] of [undefined, ...keys].entries()) {
    const [left, right] = [Math.max(0, view.x(key?.tick ?? 0)), Math.min(width, view.x(keys[index]?.tick ?? Infinity))]
    const scale = key && scaleOf(key.text)
    for (let pitch = roll.pitchAt(height); pitch <= roll.pitchAt(0) && left < right; pitch++) {
      const isOutside = scale ? !scale.tones.has(pitch % 12) : isBlack(pitch)
      context.fillStyle = isOutside ? colors.sunken : colors.wash
      context.globalAlpha = isOutside ? 0.75 : 0.5
      if (isOutside || scale?.tonic === pitch % 12) context.fillRect(left, roll.y(pitch), right - left, state.keyHeight)
      context.fillStyle = pitch % 12 ? colors.faint : colors.line
      context.globalAlpha = 1
      context.fillRect(left, roll.y(pitch) + state.keyHeight - 1, right - left, 1)
    }
  }
}

function drawGhosts(context: Context, roll: Roll) {
  const { song, view, state } = roll
  const [low, high] = [roll.pitchAt(roll.height.value), roll.pitchAt(0)]
  const { start, end, scale } = view
  const top = roll.y(0)
  const { keyHeight } = state
  let room = MOST_GHOSTS
  context.globalAlpha = 0.2
  for (const track of song.tracks) {
    if (track === roll.track.value || track.mute || isDrums(track)) continue
    context.fillStyle = track.color
    for (const clip of song.clipsOf(track.id)) {
      if (clip.mute || clip.start > end || clip.start + clip.length < start || room < 0) continue
      const played = playedBy(song, clip, "notes")
      const { rows } = played
      eachNote(played, start, end, (at) => {
        const pitch = pitchOf(rows, at)
        if (pitch < low || pitch > high || room-- < 0) return
        context.fillRect(
          Math.round((rows[at + START] - start) * scale),
          top - pitch * keyHeight + (keyHeight >> 1) - 2,
          Math.max(1, Math.round(rows[at + LENGTH] * scale) - 1),
          3,
        )
      })
    }
  }
  context.globalAlpha = 1
}

function drawNotes(context: Context, roll: Roll, height: number) {
  const { view, song } = roll
  const { start: origin, end, scale } = view
  const { keyHeight } = roll.state
  const [played, selected, track, colors, top] = [
    roll.notes.value,
    roll.noteIds.value,
    roll.track.value!,
    palette.value,
    roll.y(0),
  ]
  const { rows } = played
  const { ticks = 0, semitones = 0, longer = 0, isCopy, added = [], erased, velocities } = roll.preview.value ?? {}
  const labels: [string, number, number, number][] = []
  const key = scaleAt(song.head, origin)

  function draw(start: number, length: number, pitch: number, velocity: number, isSelected: boolean, articulation = 0) {
    const y = top - pitch * keyHeight
    if (y > height || y < -keyHeight) return
    const x = Math.round((start - origin) * scale)
    const width = Math.max(2, Math.round((start + length - origin) * scale) - x - 1)
    context.globalAlpha = isSelected ? 1 : 0.55 + (0.45 * velocity) / 127
    context.fillRect(x, y, width, keyHeight - 1)
    if (width > 26 && keyHeight > 11 && labels.length <= MOST_LABELS && !isDrums(track)) {
      labels.push([
        pitchName(pitch, key) +
          (articulation && width > 70 ? ` ${t(`articulation.${ARTICULATIONS[articulation]}`)}` : ""),
        Math.max(x, 0) + 3,
        y + keyHeight / 2,
        x + width - Math.max(x, 0),
      ])
    }
  }

  context.fillStyle = track.color
  eachNote(played, origin, end, (at) => {
    const id = rows[at + ID]
    if ((isCopy || !selected.has(id)) && !erased?.has(id))
      draw(
        rows[at + START],
        rows[at + LENGTH],
        pitchOf(rows, at),
        velocities?.get(id) ?? velocityOf(rows, at),
        false,
        articulationOf(rows, at),
      )
  })
  context.fillStyle = colors.theme === "dark" ? colors.text : colors.strong
  eachNote(played, origin - Math.abs(ticks) - Math.abs(longer), end + Math.abs(ticks), (at) => {
    if (!selected.has(rows[at + ID]) || erased?.has(rows[at + ID])) return
    draw(
      rows[at + START] + ticks,
      Math.max(1, rows[at + LENGTH] + longer),
      pitchOf(rows, at) + semitones,
      127,
      true,
      articulationOf(rows, at),
    )
  })
  for (const note of added) draw(note.start, note.length, note.pitch, note.velocity, true)
  Object.assign(context, { globalAlpha: 1, fillStyle: colors.ink, font: context.font.replace("11px", "10px") })
  if (labels.length <= MOST_LABELS) for (const [text, x, y, room] of labels) if (room > 24) context.fillText(text, x, y)
}
