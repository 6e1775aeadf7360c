import { onScopeDispose, shallowReactive, watch } from "vue"
import type { Board } from "./board"
import { distance, middleOf, overlaps } from "./placing"

const MARGIN = 400
const PINS_AT_ONCE = 8

/**
 * The keys of the blocks that show in full; the others show an outline. Blocks join only while the camera rests, those
 * in view first and a few in each frame, so that building them never holds up a gesture.
 */
export function useNearby({ camera, open, current }: Board, isReady: () => boolean) {
  const nearby = shallowReactive(new Set<string>())
  let [frame, isFirst] = [0, true]

  function gather() {
    cancelAnimationFrame(frame)
    if (!isReady() || camera.detail.value === "far" || (camera.isMoving.value && !isFirst)) return
    const seen = camera.seen()
    const wanted = open.value.filter((block) => overlaps(block, seen, MARGIN) || block.key === current.value)
    const keys = new Set(wanted.map(({ key }) => key))
    for (const key of nearby) if (!keys.has(key)) nearby.delete(key)
    const missing = wanted
      .filter(({ key }) => !nearby.has(key))
      .sort((a, b) => distance(middleOf(a), middleOf(seen)) - distance(middleOf(b), middleOf(seen)))
    const inView = missing.filter((block) => overlaps(block, seen))
    if (inView.length) inView.slice(0, PINS_AT_ONCE).forEach(({ key }) => nearby.add(key))
    else if (missing.length && !camera.isMoving.value) nearby.add(missing[0].key)
    isFirst &&= inView.length > PINS_AT_ONCE
    if (missing.length) frame = requestAnimationFrame(gather)
  }

  watch([isReady, camera.isMoving, camera.detail, open], gather, { flush: "post" })
  // What the person has just asked for does not wait, so that typing can begin at once.
  watch(current, (key) => nearby.add(key))
  onScopeDispose(() => cancelAnimationFrame(frame))
  return nearby
}
