export interface Pointer {
  x: number
  y: number
  shift: boolean
  alt: boolean
  ctrl: boolean
  isTouch: boolean
}

/** What one press does, until it ends. `move` is called only once the pointer has really moved. */
export interface Gesture {
  move(to: Pointer): void
  end(at: Pointer, hasMoved: boolean): void
  cancel(): void
}

export type Context = CanvasRenderingContext2D

/** What a canvas shows and does. `draw` runs again whenever reactive state that it read changes. */
export interface Scene {
  draw(context: Context, width: number, height: number): void
  press?(at: Pointer): Gesture | void
  cursor?(at: Pointer): string
  doubleClick?(at: Pointer): void
  menu?(at: Pointer, event: MouseEvent): void
  scrollY?(pixels: number): void
  zoomY?(factor: number, y: number): void
}

export interface Box {
  left: number
  top: number
  right: number
  bottom: number
}

export const boxOf = (a: Pointer, b: Pointer): Box => ({
  left: Math.min(a.x, b.x),
  top: Math.min(a.y, b.y),
  right: Math.max(a.x, b.x),
  bottom: Math.max(a.y, b.y),
})

const LINE = 40

/** A wheel's travel in pixels, whether it counts in pixels, lines or pages. */
export function wheelTravel(
  { deltaX, deltaY, deltaMode }: Pick<WheelEvent, "deltaX" | "deltaY" | "deltaMode">,
  page: number,
) {
  const unit = [1, LINE, page][deltaMode]
  return { x: deltaX * unit, y: deltaY * unit }
}

/** A pinch comes as many small steps and a wheel as few large ones; the cap gives them the same feel. */
export const zoomFactor = (travel: number) => Math.exp(-Math.max(-25, Math.min(25, travel)) / 100)
