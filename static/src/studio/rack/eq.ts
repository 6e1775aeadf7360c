import { newKey } from "@/api/client"
import { RATE } from "@/audio/blocks"
import { clamp } from "@/ui/drag"
import { palette } from "@/ui/theme"
import { fromShare, toShare, type Target } from "../params"
import type { Studio } from "../studio"
import type { Pointer, Scene } from "../surface/gesture"

const BANDS = ["low", "band1", "band2", "band3", "high"]
const [LOWEST, HIGHEST, RANGE] = [20, 20000, 20]

/** The equaliser's gain in dB at a frequency, from the analogue prototypes that its filters are warped from. */
export function response(values: Record<string, number>, hertz: number): number {
  const warp = (frequency: number) => Math.tan((Math.PI * hertz) / RATE) / Math.tan((Math.PI * frequency) / RATE)
  const size = (real: number, imaginary: number) => 20 * Math.log10(Math.hypot(real, imaginary))
  let gain = 0
  for (const band of BANDS) {
    const [a, w, q] = [
      10 ** (values[`${band}_gain`] / 40),
      warp(values[`${band}_freq`]),
      values[`${band}_q`] ?? Math.SQRT1_2,
    ]
    if (band.startsWith("band")) gain += size(1 - w * w, (w * a) / q) - size(1 - w * w, w / (a * q))
    else
      gain +=
        values[`${band}_gain`] / 2 +
        (band === "low" ? 1 : -1) *
          (size(a - w * w, (w * Math.sqrt(a)) / q) - size(1 - a * w * w, (w * Math.sqrt(a)) / q))
  }
  if (values.low_cut > 10) gain -= 10 * Math.log10(1 + warp(values.low_cut) ** -4)
  if (values.high_cut < HIGHEST) gain -= 10 * Math.log10(1 + warp(values.high_cut) ** 4)
  return gain
}

/** The curve, with a handle for each band. */
export function eqScene({ editor, track }: Studio, targets: () => Target[]): Scene {
  let [width, height] = [1, 1]
  const x = (hertz: number) => (Math.log(hertz / LOWEST) / Math.log(HIGHEST / LOWEST)) * width
  const hertzAt = (at: number) => LOWEST * (HIGHEST / LOWEST) ** (at / width)
  const y = (gain: number) => (height / 2) * (1 - gain / RANGE)
  const target = (name: string) => targets().find(({ param }) => param.name === name)!
  const place = (band: string) => [x(target(`${band}_freq`).value), y(target(`${band}_gain`).value)] as const
  const bandAt = (at: Pointer) => BANDS.find((band) => Math.hypot(place(band)[0] - at.x, place(band)[1] - at.y) < 12)

  return {
    cursor: (at) => (bandAt(at) ? "move" : ""),
    press(from) {
      const [band, group] = [bandAt(from), newKey()]
      if (!band) return
      const both = [target(`${band}_freq`), target(`${band}_gain`)]
      const set = (values: number[]) =>
        void editor.adjust(
          group,
          ...both.map(({ param, edit }, index) => edit(fromShare(param, toShare(param, values[index])))),
        )
      return {
        move: (to) => set([hertzAt(to.x), (1 - (2 * to.y) / height) * RANGE]),
        end() {},
        cancel: () => set(both.map(({ value }) => value)),
      }
    },
    draw(context, ...size) {
      ;[width, height] = size
      const [colors, values] = [
        palette.value,
        Object.fromEntries(targets().map(({ param, value }) => [param.name, value])),
      ]
      context.fillStyle = colors.back
      context.fillRect(0, 0, width, height)
      if (!targets().length) return
      context.fillStyle = colors.line
      for (const gain of [-12, 0, 12]) context.fillRect(0, Math.round(y(gain)), width, 1)
      for (const hertz of [100, 1000, 10000]) context.fillRect(Math.round(x(hertz)), 0, 1, height)
      context.fillStyle = colors.dim
      for (const [hertz, label] of [
        [100, "100"],
        [1000, "1k"],
        [10000, "10k"],
      ] as const)
        context.fillText(label, x(hertz) + 3, height - 8)
      for (const gain of [-12, 12]) context.fillText(`${gain > 0 ? "+" : ""}${gain}`, 3, y(gain) - 7)
      context.beginPath()
      for (let at = 0; at <= width; at += 2) context.lineTo(at, clamp(y(response(values, hertzAt(at))), -2, height + 2))
      Object.assign(context, { strokeStyle: track.value!.color, lineWidth: 2, fillStyle: colors.text })
      context.stroke()
      for (const band of BANDS) {
        context.beginPath()
        context.arc(...place(band), 4.5, 0, 2 * Math.PI)
        context.fill()
      }
    },
  }
}
