import { t } from "@/i18n"
import { openMenu } from "@/ui/menu"
import { palette } from "@/ui/theme"
import { GRIDS } from "../grids"
import type { Studio } from "../studio"
import { barStride } from "./drawing"
import type { Gesture, Pointer, Scene } from "./gesture"
import type { Viewport } from "./viewport"

/** Bar numbers and the loop. A click moves the playhead; a drag draws the loop, or moves one of its ends. */
export function rulerScene(
  { song, player, editor, kept: { loop } }: Studio,
  view: Viewport,
  grid: () => string,
): Scene {
  const snapped = (at: Pointer) => Math.round(song.bars.snap(view.tick(at.x), at.alt ? 1 : GRIDS[grid()]))
  const farEnd = (at: Pointer) =>
    Math.abs(view.x(loop.start) - at.x) < 6 ? loop.end : Math.abs(view.x(loop.end) - at.x) < 6 ? loop.start : undefined

  function press(from: Pointer): Gesture {
    const before = { ...loop }
    const anchor = (loop.isOn ? farEnd(from) : undefined) ?? snapped(from)
    return {
      move(to) {
        const tick = snapped(to)
        if (tick !== anchor)
          Object.assign(loop, { start: Math.min(anchor, tick), end: Math.max(anchor, tick), isOn: true })
      },
      end: (_, hasMoved) => void (hasMoved || player.seek(snapped(from))),
      cancel: () => void Object.assign(loop, before),
    }
  }

  return {
    press,
    cursor: (at) => (loop.isOn && farEnd(at) !== undefined ? "ew-resize" : "pointer"),
    menu(at, event) {
      const tick = view.tick(at.x)
      const [first, last] =
        loop.isOn && loop.start <= tick && tick < loop.end ? [loop.start, loop.end - 1] : [tick, tick]
      const bar = song.bars.at(first).number
      const count = song.bars.at(last).number - bar + 1
      const ops = ["insert_bars", "duplicate_bars", "delete_bars"] as const
      openMenu(
        event,
        ops.map((op) => ({
          label: t(`bars.${op}`, { bar, last: bar + count - 1, count }, count),
          run: () => editor.edit({ op, bar, count }),
        })),
      )
    },
    draw(context, width, height) {
      const colors = palette.value
      context.fillStyle = colors.panel
      context.fillRect(0, 0, width, height)
      const [left, length] = [view.x(loop.start), (loop.end - loop.start) * view.scale]
      context.fillStyle = colors.wash
      if (loop.isOn) context.fillRect(left, 0, length, height)
      context.fillStyle = loop.isOn ? colors.accent : colors.line
      context.fillRect(left, 0, length, 3)
      const stride = barStride(view, song.bars, 40)
      for (const bar of song.bars.between(view.tick(-40), view.end)) {
        if ((bar.number - 1) % stride) continue
        const x = Math.round(view.x(bar.start))
        context.fillStyle = colors.strong
        context.fillRect(x, 6, 1, height)
        for (let tick = bar.start; tick < bar.end && bar.beat * view.scale > 14; tick += bar.beat)
          context.fillRect(Math.round(view.x(tick)), height - 5, 1, 5)
        context.fillStyle = colors.dim
        context.fillText(String(bar.number), x + 5, height / 2 + 1)
      }
      context.fillStyle = colors.line
      context.fillRect(0, height - 1, width, 1)
    },
  }
}
