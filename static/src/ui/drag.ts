export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high)

/** Follows the pointer from a press on an element until it lets go. */
export function drag(
  press: PointerEvent,
  move: (dx: number, dy: number, event: PointerEvent) => void,
  end?: () => void,
) {
  const element = press.currentTarget as HTMLElement
  const done = new AbortController()
  element.setPointerCapture(press.pointerId)
  element.addEventListener(
    "pointermove",
    (event) => move(event.clientX - press.clientX, event.clientY - press.clientY, event),
    done,
  )
  element.addEventListener(
    "lostpointercapture",
    () => {
      done.abort()
      end?.()
    },
    done,
  )
}
