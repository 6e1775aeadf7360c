import { ref } from "vue"
import { MAX_TICK, QUARTER } from "@/song/time"
import { clamp } from "@/ui/drag"

/** The stretch of time that a canvas shows. `scale` is pixels for each tick. */
export class Viewport {
  readonly width = ref(0)

  constructor(readonly state: { start: number; scale: number }) {}

  get start() {
    return this.state.start
  }
  get scale() {
    return this.state.scale || 24 / QUARTER
  }
  get end() {
    return this.tick(this.width.value)
  }
  x = (tick: number) => (tick - this.start) * this.scale
  tick = (x: number) => this.start + x / this.scale

  /** A hidden canvas has no width, which changes nothing. */
  resize(width: number) {
    this.width.value = width || this.width.value
  }

  scrollTo(start: number) {
    this.state.start = clamp(start, 0, MAX_TICK - this.width.value / this.scale)
  }

  /** The tick under `x` stays under it. */
  zoom(factor: number, x = this.width.value / 2) {
    const tick = this.tick(x)
    this.state.scale = clamp(this.scale * factor, 0.1 / QUARTER, 1200 / QUARTER)
    this.scrollTo(tick - x / this.scale)
  }

  fit(start: number, end: number) {
    this.zoom(this.width.value / (end - start) / this.scale)
    this.scrollTo(start)
  }

  /** Turns the page if a tick is off it. */
  reveal(tick: number) {
    if (tick < this.start || tick > this.end) this.scrollTo(tick - 8 / this.scale)
  }
}
