import { useVueFlow } from "@vue-flow/core"
import { computed, onScopeDispose, ref, watch } from "vue"
import { clamp } from "@/ui/drag"
import type { View } from "./layout"
import { GAP, middleOf, type Box, type Point } from "./placing"

export const [FARTHEST, NEAREST] = [0.35, 2.4]
const [OUTLINES_BELOW, EVERYTHING_FROM] = [0.55, 0.8]
const REST = 120

/** Where the board is seen from. Places are the board's own, unless they are said to be pixels. */
export function useCamera() {
  const flow = useVueFlow()
  const { viewport, dimensions } = flow
  const zoom = computed(() => viewport.value.zoom)
  const isMoving = ref(false)
  let timer: ReturnType<typeof setTimeout>

  watch(
    [viewport, dimensions],
    () => {
      isMoving.value = true
      clearTimeout(timer)
      timer = setTimeout(() => (isMoving.value = false), REST)
    },
    { flush: "sync" },
  )
  onScopeDispose(() => clearTimeout(timer))

  function seen(): Box {
    const [{ x, y, zoom }, { width, height }] = [viewport.value, dimensions.value]
    return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom }
  }

  function lookAt({ x, y, zoom }: View) {
    const { width, height } = dimensions.value
    flow.setViewport({ x: Math.round(width / 2 - x * zoom), y: Math.round(height / 2 - y * zoom), zoom })
  }

  const fitting = ({ width, height }: Box) =>
    Math.min(dimensions.value.width / (width + GAP), dimensions.value.height / (height + GAP))

  return {
    flow,
    zoom,
    isMoving,
    seen,
    lookAt,
    detail: computed(() => (zoom.value < OUTLINES_BELOW ? "far" : zoom.value < EVERYTHING_FROM ? "middle" : "near")),
    view: (): View => ({ ...middleOf(seen()), zoom: clamp(zoom.value, FARTHEST, NEAREST) }),
    fit: (box: Box, least = FARTHEST) => lookAt({ ...middleOf(box), zoom: clamp(fitting(box), least, 1) }),
    /** Near enough to read all of it. */
    approach(box: Box) {
      lookAt({ ...middleOf(box), zoom: clamp(fitting(box), EVERYTHING_FROM, Math.max(1, zoom.value)) })
    },
    /** Moves no further than it must. Of a box that is too large, the top left shows. */
    reveal(box: Box) {
      const [view, edge] = [seen(), GAP / 2]
      const x = clamp(view.x, Math.min(box.x - edge, box.x + box.width + edge - view.width), box.x - edge)
      const y = clamp(view.y, Math.min(box.y - edge, box.y + box.height + edge - view.height), box.y - edge)
      if (x !== view.x || y !== view.y) lookAt({ ...middleOf({ ...view, x, y }), zoom: zoom.value })
    },
    /** In pixels. */
    pan: (x: number, y: number) =>
      flow.setViewport({ x: viewport.value.x - x, y: viewport.value.y - y, zoom: zoom.value }),
    zoomBy(factor: number, still: Point = middleOf(seen())) {
      const { x, y, zoom: old } = viewport.value
      const zoom = clamp(old * factor, FARTHEST, NEAREST)
      flow.setViewport({ x: x + still.x * (old - zoom), y: y + still.y * (old - zoom), zoom })
    },
  }
}
