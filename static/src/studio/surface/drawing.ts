import type { Bars } from "@/song/time"
import { palette } from "@/ui/theme"
import type { Box, Context } from "./gesture"
import type { Viewport } from "./viewport"

export const FONT = "11px system-ui, 'Noto Sans', sans-serif"

/** Every so many bars get a line or a number, so that they lie at least this far apart. */
export function barStride(view: Viewport, bars: Bars, pixels: number): number {
  const bar = bars.at(view.start)
  return 2 ** Math.max(0, Math.ceil(Math.log2(pixels / ((bar.end - bar.start) * view.scale))))
}

export function drawGrid(context: Context, view: Viewport, bars: Bars, grid: number, height: number) {
  const stride = barStride(view, bars, 24)
  const line = (tick: number) => context.fillRect(Math.round(view.x(tick)), 0, 1, height)
  for (const bar of bars.between(view.start, view.end)) {
    for (const [step, color] of [
      [grid, "faint"],
      [bar.beat, "line"],
    ] as const) {
      context.fillStyle = palette.value[color]
      if (step * view.scale >= 9) for (let tick = bar.start + step; tick < bar.end; tick += step) line(tick)
    }
    context.fillStyle = palette.value[bar.beat * view.scale >= 9 ? "strong" : "line"]
    if ((bar.number - 1) % stride === 0) line(bar.start)
  }
}

export function drawMarquee(context: Context, box?: Box) {
  if (!box) return
  const rect = [box.left + 0.5, box.top + 0.5, box.right - box.left, box.bottom - box.top] as const
  context.fillStyle = palette.value.wash
  context.strokeStyle = palette.value.accent
  context.fillRect(...rect)
  context.strokeRect(...rect)
}

/** How much wider than its room a label may be, and be narrowed to fit. */
export const SQUEEZE = 1.2

/** As much of a text as fits. */
export function drawLabel(context: Context, text: string, x: number, y: number, room: number) {
  if (room < 10) return
  const width = context.measureText(text).width
  const shown = width <= room * SQUEEZE ? text : `${text.slice(0, Math.floor((text.length * room) / width) - 1)}…`
  if (shown !== "…") context.fillText(shown, x, y, room)
}
