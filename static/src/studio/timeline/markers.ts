import { t } from "@/i18n"
import { inForce } from "@/song/time"
import type { Edit, Head } from "@/song/types"
import { openMenu } from "@/ui/menu"
import { ask } from "@/ui/prompt"
import { palette } from "@/ui/theme"
import type { Studio } from "../studio"
import { drawLabel, SQUEEZE } from "../surface/drawing"
import { newPreview, previewing } from "../surface/edits"
import type { Pointer, Scene } from "../surface/gesture"

export const LANES = ["sections", "chords", "keys", "tempos", "meters"] as const
export const LANE_HEIGHT = 18
export type Lane = (typeof LANES)[number]
type Mark = Head[Lane][number]

const textOf = (mark: Mark) =>
  "bpm" in mark ? `${+mark.bpm.toFixed(2)}` : "text" in mark ? mark.text : `${mark.numerator}/${mark.denominator}`

const triadOf = (chord: string) => /^[A-G][#b]?(m(?!aj)|dim|aug)?/.exec(chord)?.[0] ?? chord

/** The edit that writes a lane's point from what someone typed. */
export function written(lane: Lane, tick: number, text: string, ramp = false): Edit {
  if (lane === "tempos") {
    const bpm = Number(text.replace(",", "."))
    if (!(bpm >= 1 && bpm <= 2000)) throw new Error(t("lane.badTempo"))
    return { op: "set_tempo", tick, bpm, ramp }
  }
  if (lane !== "meters") return { op: "set_marker", lane, tick, text }
  const [, numerator, denominator] = /^([1-9]\d?)\s*\/\s*(1|2|4|8|16|32|64)$/.exec(text) ?? []
  if (!numerator) throw new Error(t("lane.badMeter"))
  return { op: "set_meter", tick, numerator: +numerator, denominator: +denominator as 4 }
}

/** The lanes above the tracks. A double click adds or edits a point, and a drag moves one. */
export function markersScene(
  { song, editor, timeline: view, player, kept }: Studio,
  lanes: () => readonly Lane[],
): Scene {
  const moving = newPreview<{ mark: Mark; tick: number }>()
  const laneAt = (at: Pointer) => lanes()[Math.min(Math.floor(at.y / LANE_HEIGHT), lanes().length - 1)]
  const ramps = (mark?: Mark) => !!mark && "ramp" in mark && mark.ramp

  function snapped(lane: Lane, tick: number, down = false) {
    return song.bars.snap(tick, lane === "chords" || lane === "tempos" ? song.bars.at(tick).beat : Infinity, down)
  }

  function markAt(at: Pointer) {
    const mark = inForce<Mark>(song.head[laneAt(at)], view.tick(at.x + 2))
    return mark && at.x - view.x(mark.tick) < 10 + 6.5 * textOf(mark).length ? mark : undefined
  }

  async function edit(at: Pointer) {
    const [lane, mark] = [laneAt(at), markAt(at)]
    const tick = mark?.tick ?? snapped(lane, view.tick(at.x), true)
    const text = await ask(t(`lane.ask.${lane}`, { bar: song.bars.at(tick).number }), mark ? textOf(mark) : "")
    if (text) editor.edit(written(lane, tick, text, ramps(mark)))
  }

  const isFixed = (lane: Lane, mark: Mark) => mark.tick === 0 && (lane === "tempos" || lane === "meters")

  return {
    doubleClick: edit,
    cursor: (at) => (markAt(at) ? "pointer" : "cell"),
    press(from) {
      const [lane, mark] = [laneAt(from), markAt(from)]
      if (!mark || isFixed(lane, mark)) return
      const grabbed = view.tick(from.x) - mark.tick
      return previewing(
        moving,
        (to) => ({ mark, tick: snapped(lane, view.tick(to.x) - grabbed) }),
        ({ tick }) =>
          editor.edit(
            { op: "remove_point", lane, tick: mark.tick },
            written(lane, tick, "bpm" in mark ? `${mark.bpm}` : textOf(mark), ramps(mark)),
          ),
        () => lane === "sections" && player.seek(mark.tick),
      )
    },
    menu(at, event) {
      const [lane, mark] = [laneAt(at), markAt(at)]
      const end = song.head.sections.find(({ tick }) => tick > (mark?.tick ?? 0))?.tick ?? song.end
      openMenu(event, [
        { label: t(mark ? "action.edit" : "lane.add"), run: () => edit(at) },
        mark &&
          "bpm" in mark && {
            label: t("lane.ramp"),
            checked: mark.ramp,
            run: () => editor.edit({ op: "set_tempo", ...mark, ramp: !mark.ramp }),
          },
        mark &&
          lane === "sections" &&
          end > mark.tick && {
            label: t("lane.loopSection"),
            run: () => Object.assign(kept.loop, { start: mark.tick, end, isOn: true }),
          },
        mark && {
          label: t("command.remove"),
          disabled: isFixed(lane, mark),
          run: () => editor.edit({ op: "remove_point", lane, tick: mark.tick }),
        },
      ])
    },
    draw(context, width, height) {
      const colors = palette.value
      context.fillStyle = colors.back
      context.fillRect(0, 0, width, height)
      lanes().forEach((lane, index) => {
        const y = index * LANE_HEIGHT
        const placed = (song.head[lane] as Mark[]).map((mark) => ({
          mark,
          x: Math.round(view.x(moving.value?.mark === mark ? moving.value.tick : mark.tick)),
        }))
        placed.sort((a, b) => a.x - b.x)
        placed.forEach(({ mark, x }, at) => {
          const next = placed[at + 1]?.x ?? Math.max(x + 120, view.x(song.end))
          if (next <= Math.max(x, 0) || x > width) return
          context.fillStyle = colors.raised
          if (lane === "sections") context.fillRect(x, y + 1, next - x - 1, LANE_HEIGHT - 3)
          context.fillStyle = colors.strong
          context.fillRect(x, y + 1, 1, LANE_HEIGHT - 3)
          context.fillStyle = x < 0 || index > 1 ? colors.dim : colors.text
          const [text, room] = [textOf(mark) + (ramps(mark) ? " →" : ""), next - Math.max(x, 0) - 4]
          const isCrowded = lane === "chords" && context.measureText(text).width > room * SQUEEZE
          drawLabel(context, isCrowded ? triadOf(text) : text, Math.max(x, 0) + 3, y + LANE_HEIGHT / 2, room)
        })
        context.fillStyle = index === lanes().length - 1 ? colors.line : colors.faint
        context.fillRect(0, y + LANE_HEIGHT - 1, width, 1)
      })
    },
  }
}
