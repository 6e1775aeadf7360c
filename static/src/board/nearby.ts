import { computed, onScopeDispose, shallowReactive, shallowRef, watch } from "vue"
import type { Board } from "./board"
import type { Block } from "./layout"
import { distance, middleOf, overlaps, type Box } from "./placing"

const MARGIN = 400
const PINS_AT_ONCE = 8
const [FEW, HEAD_START, BETWEEN] = [40, 400, 30]

/** The open blocks. Of a crowded board, those in view come first, and the others follow from the nearest outwards. */
export function useArrived({ camera, open }: Board, isReady: () => boolean) {
  const late = shallowRef<string[]>([])
  let timer: ReturnType<typeof setTimeout>

  function admit(after: number) {
    if (late.value.length) timer = setTimeout(() => ((late.value = late.value.slice(FEW)), admit(BETWEEN)), after)
  }

  watch(isReady, () => {
    const seen = camera.seen()
    const outside = open.value.length > FEW ? open.value.filter((block) => !overlaps(block, seen)) : []
    late.value = nearestFirst(outside, seen).map(({ key }) => key)
    admit(HEAD_START)
  })
  onScopeDispose(() => clearTimeout(timer))
  return computed(() => (isReady() ? open.value.filter(({ key }) => !late.value.includes(key)) : []))
}

const nearestFirst = (blocks: Block[], seen: Box) =>
  blocks.sort((a, b) => distance(middleOf(a), middleOf(seen)) - distance(middleOf(b), middleOf(seen)))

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
    const missing = nearestFirst(
      wanted.filter(({ key }) => !nearby.has(key)),
      seen,
    )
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
