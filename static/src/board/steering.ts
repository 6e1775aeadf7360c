import { wheelTravel } from "@/studio/surface/gesture"
import { clamp } from "@/ui/drag"
import type { Board } from "./board"

export const ARROWS: Record<string, number[]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}
export const ZOOM_STEP = 1.25
const PAN_STEP = 80

function scrolls(element: Element | null): boolean {
  if (!element?.closest(".body")) return false
  const isScroller = element.scrollHeight > element.clientHeight + 1 && getComputedStyle(element).overflowY === "auto"
  return isScroller || scrolls(element.parentElement)
}

/** The wheel pans, unless it starts over text that can scroll. With Ctrl, which is also a trackpad's pinch, it zooms. */
export function onWheel(event: WheelEvent, { camera }: Board) {
  const { x: dx, y: dy } = wheelTravel(event, camera.flow.dimensions.value.height)
  const zooms = event.ctrlKey || event.metaKey
  const isVertical = Math.abs(dy) > Math.abs(dx) && !event.shiftKey
  event.stopPropagation() // Vue Flow would keep the text from scrolling
  if (!zooms && isVertical && !camera.isMoving.value && scrolls(event.target as Element)) return
  event.preventDefault()
  if (zooms) camera.zoomBy(2 ** (-clamp(dy, -20, 20) / 70), placeOf(event, camera))
  else if (event.shiftKey) camera.pan(dx || dy, 0)
  else camera.pan(dx, dy)
}

export const placeOf = ({ clientX: x, clientY: y }: MouseEvent, camera: Board["camera"]) =>
  camera.flow.screenToFlowCoordinate({ x, y })

/** Two fingers and the middle button move the board from anywhere. Others leave a block's text and handles alone. */
export function movesTheBoard(event: MouseEvent | TouchEvent) {
  if (!["mousedown", "touchstart"].includes(event.type)) return false
  if ("touches" in event ? event.touches.length > 1 : event.button === 1) return true
  const isTaken = (event.target as Element).closest(".body, .grip, .corner, .vue-flow__nodesselection")
  return !isTaken && !event.shiftKey && !("button" in event && event.button)
}

export function onKey(event: KeyboardEvent, board: Board) {
  const { camera } = board
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(".body")) return
  const arrow = ARROWS[event.key]
  const action = {
    "+": () => camera.zoomBy(ZOOM_STEP),
    "=": () => camera.zoomBy(ZOOM_STEP),
    "-": () => camera.zoomBy(1 / ZOOM_STEP),
    "0": board.fitAll,
    "1": () => camera.zoomBy(1 / camera.zoom.value),
    c: board.newChat,
    n: () => board.add({ kind: "note", text: "" }),
  }[event.key.toLowerCase()]
  if (arrow) camera.pan(PAN_STEP * arrow[0], PAN_STEP * arrow[1])
  else if (action) action()
  else return
  event.preventDefault()
}
