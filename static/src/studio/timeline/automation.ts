import { t } from "@/i18n"
import type { Automation, Point } from "@/song/types"
import { clamp } from "@/ui/drag"
import { openMenu } from "@/ui/menu"
import { palette } from "@/ui/theme"
import { format, fromShare, targetOf, toShare } from "../params"
import { nothing, previewing } from "../surface/edits"
import type { Context, Gesture, Pointer } from "../surface/gesture"
import { snapped } from "./clipGestures"
import type { Row, Timeline } from "./layout"

const MARGIN = 6

/** One automation lane of the timeline: how it looks and what the pointer does to it. */
export function automationLane(timeline: Timeline, row: Row, lane: Automation) {
  const { view, editor, lanePreview } = timeline
  const target = targetOf(timeline, lane)
  if (!target) return
  const { param } = target
  const bottom = row.top + row.height - timeline.scroll.value - MARGIN
  const y = (value: number) => bottom - toShare(param, value) * (row.height - 2 * MARGIN)
  const valueAt = (at: Pointer) => fromShare(param, (bottom - at.y) / (row.height - 2 * MARGIN))
  const pointAt = (at: Pointer) =>
    lane.points.find((point) => Math.hypot(view.x(point.tick) - at.x, y(point.value) - at.y) < 8)

  function replace(old: Point | undefined, ...points: Point[]) {
    const { track_id, device_id, param } = lane
    return editor.edit({
      op: "automate",
      track_id,
      device_id,
      param,
      start: old?.tick ?? 0,
      end: old ? old.tick + 1 : 0,
      points,
    })
  }

  function change(old: Point | undefined, at: (to: Pointer) => Point, from?: Pointer): Gesture {
    let point: Point
    const show = (to: Pointer) => {
      point = at(to)
      return {
        id: lane.id,
        points: [...lane.points.filter((each) => each !== old && each.tick !== point.tick), point].sort(
          (a, b) => a.tick - b.tick,
        ),
      }
    }
    if (from) lanePreview.value = show(from)
    return previewing(lanePreview, show, () => replace(old, point), from ? undefined : nothing)
  }

  return {
    cursor: (at: Pointer) => (pointAt(at) ? "move" : at.alt ? "ns-resize" : "crosshair"),

    /** A press adds a point or moves one. With Alt, it bows the line under the pointer. */
    press(from: Pointer): Gesture {
      const old = pointAt(from)
      const index = lane.points.findLastIndex(({ tick }) => tick <= view.tick(from.x))
      const [before, after] = [lane.points[index], lane.points[index + 1]]
      if (from.alt && !old && before && after) {
        const direction = Math.sign(after.value - before.value)
        return change(before, (to) => ({
          ...before,
          hold: false,
          curve: clamp(before.curve + (direction * (from.y - to.y)) / 40, -1, 1),
        }))
      }
      return change(
        old,
        (to) => ({ curve: 0, hold: false, ...old, tick: snapped(timeline, view.tick(to.x), to), value: valueAt(to) }),
        old ? undefined : from,
      )
    },

    menu(at: Pointer, event: MouseEvent) {
      const point = pointAt(at)
      openMenu(event, [
        point && { label: t("automation.removePoint"), run: () => replace(point) },
        point && {
          label: t("automation.hold"),
          checked: point.hold,
          run: () => replace(point, { ...point, hold: !point.hold }),
        },
        point && {
          label: t("automation.straighten"),
          disabled: !point.curve,
          run: () => replace(point, { ...point, curve: 0 }),
        },
        null,
        { label: t("automation.removeLane"), run: () => editor.edit({ op: "remove_automation", lane_id: lane.id }) },
      ])
    },

    draw(context: Context) {
      const isMoving = lanePreview.value?.id === lane.id
      const points = isMoving ? lanePreview.value!.points : lane.points
      const shown = points.slice(
        Math.max(
          0,
          points.findLastIndex(({ tick }) => tick < view.start),
        ),
        points.findIndex(({ tick }) => tick > view.end) + 1 || undefined,
      )
      context.beginPath()
      context.moveTo(-1, y(shown[0]?.value ?? target.value))
      shown.forEach(({ tick, value, curve, hold }, index) => {
        const next = shown[index + 1]
        context.lineTo(view.x(tick), y(value))
        if (next && hold) context.lineTo(view.x(next.tick), y(value))
        for (let along = 1 / 16; next && !hold && along < 1; along += 1 / 16) {
          const share = along ** (4 ** -curve)
          context.lineTo(
            view.x(tick + along * (next.tick - tick)),
            y(param.scale === "log" ? value * (next.value / value) ** share : value + (next.value - value) * share),
          )
        }
      })
      context.lineTo(view.width.value, y(shown.at(-1)?.value ?? target.value))
      context.strokeStyle = context.fillStyle = row.track.color
      context.setLineDash(points.length ? [] : [3, 4])
      context.lineWidth = 1.5
      context.stroke()
      context.setLineDash([])
      context.lineWidth = 1
      for (const { tick, value } of shown) context.fillRect(view.x(tick) - 3, y(value) - 3, 6, 6)
      const moving = isMoving && points.find((point) => !lane.points.includes(point))
      context.fillStyle = palette.value.text
      if (moving)
        context.fillText(
          format(param, moving.value),
          view.x(moving.tick) + 10,
          clamp(y(moving.value) - 8, bottom - row.height + 16, bottom),
        )
    },
  }
}
