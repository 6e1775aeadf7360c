import { computed } from "vue"
import { t } from "@/i18n"
import { eachNote, playedOn } from "@/song/played"
import { BEND, firstFrom, ID, LANE, SIZE, START, VALUE, velocityOf } from "@/song/rows"
import { clamp } from "@/ui/drag"
import { openMenu } from "@/ui/menu"
import { palette } from "@/ui/theme"
import { drawGrid } from "../surface/drawing"
import { newPreview, previewing } from "../surface/edits"
import type { Context, Gesture, Pointer, Scene } from "../surface/gesture"
import type { NotePreview, Roll } from "./layout"

export const VELOCITY = -1
const MARGIN = 4

/** Under the notes: their velocities, or one controller. Drag to draw; Shift draws a line, and the eraser clears. */
export function laneScene(roll: Roll): Scene {
  const { view, prefs, editor } = roll
  const stroke = newPreview<[tick: number, value: number][]>()
  const events = computed(() => playedOn(roll.song, roll.track.value?.id ?? 0, "events").rows)
  let height = 1
  const range = () => (prefs.lane === BEND ? [-8192, 8191] : [prefs.lane === VELOCITY ? 1 : 0, 127])
  const y = (value: number, [low, high] = range()) =>
    Math.round(height - MARGIN - ((value - low) / (high - low)) * (height - 2 * MARGIN))

  function pointAt(at: Pointer): [number, number] {
    const [low, high] = range()
    const value = Math.round(low + clamp((height - MARGIN - at.y) / (height - 2 * MARGIN), 0, 1) * (high - low))
    return [Math.max(0, Math.round(view.tick(at.x))), prefs.lane === BEND && Math.abs(at.y - y(0)) < 3 ? 0 : value]
  }

  /** Sets the selected notes that the pointer passes, or any if none are selected. */
  function drawVelocities(from: Pointer): Gesture {
    const velocities = new Map<number, number>()
    const [{ rows }, selected, reach] = [roll.notes.value, roll.noteIds.value, 4 / view.scale]
    let last = pointAt(from)
    function sweep(to: Pointer): NotePreview {
      if (to.shift) velocities.clear()
      const [a, b] = [to.shift ? pointAt(from) : last, (last = pointAt(to))].sort((a, b) => a[0] - b[0])
      for (let at = firstFrom(rows, a[0] - reach); rows[at + START] <= b[0] + reach; at += SIZE) {
        const value =
          b[0] > a[0] ? a[1] + (b[1] - a[1]) * clamp((rows[at + START] - a[0]) / (b[0] - a[0]), 0, 1) : last[1]
        if (!selected.size || selected.has(rows[at + ID])) velocities.set(rows[at + ID], Math.round(value))
      }
      return { velocities }
    }
    roll.preview.value = sweep(from)
    return previewing(roll.preview, sweep, () =>
      editor.edit({
        op: "update_notes",
        track_id: roll.track.value!.id,
        notes: [...velocities].map(([id, velocity]) => ({ id, velocity })),
      }),
    )
  }

  function drawEvents(from: Pointer): Gesture {
    const first = pointAt(from)
    stroke.value = [first]
    return previewing(
      stroke,
      (to) => {
        const [point, last] = [pointAt(to), stroke.value!.at(-1)!]
        const passed = ([tick]: [number, number]) => tick !== last[0] && (tick - last[0]) * (tick - point[0]) <= 0
        return [
          ...(to.shift ? [first] : stroke.value!.filter((each) => !passed(each))).filter(([tick]) => tick !== point[0]),
          point,
        ]
      },
      (points) => {
        const ticks = points.map(([tick]) => tick)
        return draw(Math.min(...ticks), Math.max(...ticks) + 1, prefs.tool === "erase" ? [] : points)
      },
    )
  }

  function draw(start: number, end: number, points: [number, number][]) {
    return editor.edit({ op: "draw_events", track_id: roll.track.value!.id, lane: prefs.lane, start, end, points })
  }

  function paintVelocities(context: Context) {
    const [played, selected, { velocities, ticks = 0 } = {}] = [
      roll.notes.value,
      roll.noteIds.value,
      roll.preview.value,
    ]
    const [{ rows }, { start, end, scale }, limits] = [played, view, range()]
    for (const isSelected of [false, true]) {
      context.fillStyle = isSelected ? palette.value.text : roll.track.value!.color
      eachNote(played, start, end, (at) => {
        if (selected.has(rows[at + ID]) !== isSelected) return
        const top = y(velocities?.get(rows[at + ID]) ?? velocityOf(rows, at), limits)
        context.fillRect(
          Math.round((rows[at + START] + (isSelected ? ticks : 0) - start) * scale),
          top,
          3,
          height - top,
        )
      })
    }
  }

  function paintEvents(context: Context, width: number) {
    const [rows, base, lane, limits] = [events.value, y(0), prefs.lane, range()]
    let [x, top] = [NaN, base]
    function fillTo(next: number) {
      if (!(next > Math.max(x, 0))) return
      context.globalAlpha = 0.25
      context.fillRect(x, top, next - x, base - top)
      context.globalAlpha = 1
      context.fillRect(x, top - 1, next - x, 2)
    }
    context.fillStyle = palette.value.strong
    context.fillRect(0, base, width, 1)
    context.fillStyle = roll.track.value!.color
    for (let at = 0, end = view.end; rows[at + START] < end; at += SIZE) {
      if (rows[at + LANE] !== lane) continue
      const next = Math.max(-1, Math.round(view.x(rows[at + START])))
      fillTo(next)
      ;[x, top] = [next, y(rows[at + VALUE], limits)]
    }
    fillTo(width)
    context.strokeStyle = palette.value[prefs.tool === "erase" ? "bad" : "text"]
    context.beginPath()
    for (const [tick, value] of stroke.value?.toSorted((a, b) => a[0] - b[0]) ?? [])
      context.lineTo(view.x(tick), y(value))
    context.stroke()
  }

  return {
    cursor: () => "crosshair",
    press: (from) => (prefs.lane === VELOCITY ? drawVelocities : drawEvents)(from),
    menu: (_, event) =>
      prefs.lane !== VELOCITY &&
      openMenu(event, [{ label: t("roll.clearLane"), run: () => draw(0, roll.song.end, []) }]),
    draw(context, width, size) {
      height = size
      context.fillStyle = palette.value.back
      context.fillRect(0, 0, width, height)
      drawGrid(context, view, roll.song.bars, Infinity, height)
      if (prefs.lane === VELOCITY) paintVelocities(context)
      else paintEvents(context, width)
    },
  }
}
