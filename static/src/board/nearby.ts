import { computed, onScopeDispose, shallowReactive, shallowRef, toRaw, watch, watchEffect } from "vue"
import type { Board } from "./board"
import type { Block } from "./layout"
import { distance, middleOf, overlaps, type Box } from "./placing"

const MARGIN = 400
const AT_ONCE = 8
const [FEW, HEAD_START, BETWEEN] = [40, 600, 30]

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
  let [frame, isOpening, aheadFrom] = [0, true, 0]

  function gather() {
    cancelAnimationFrame(frame)
    if (!isReady() || camera.detail.value === "far" || (camera.isMoving.value && !isOpening)) return
    const seen = camera.seen()
    const wanted = open.value.filter((block) => overlaps(block, seen, MARGIN) || block.key === current.value)
    const keys = new Set(wanted.map(({ key }) => key))
    for (const key of nearby) if (!keys.has(key)) nearby.delete(key)
    const missing = nearestFirst(
      wanted.filter(({ key }) => !nearby.has(key)),
      seen,
    )
    const inView = missing.filter((block) => overlaps(block, seen))
    const next = isOpening ? opening(inView) : inView.slice(0, AT_ONCE)
    if (!inView.length && performance.now() > aheadFrom) next.push(...missing.slice(0, 1))
    next.forEach(({ key }) => nearby.add(key))
    if (missing.length || isOpening) frame = requestAnimationFrame(gather)
  }

  /** The chats, and then all else while their messages are on the way. */
  function opening(inView: Block[]) {
    const chats = inView.filter(({ content }) => content.kind === "chat")
    ;[isOpening, aheadFrom] = [chats.length > 0, performance.now() + HEAD_START]
    return isOpening ? chats : inView
  }

  watch([isReady, camera.isMoving, camera.detail, open], gather)
  // What the person has just asked for does not wait, so that typing can begin at once.
  watch(current, (key) => nearby.add(key))
  onScopeDispose(() => cancelAnimationFrame(frame))
  return nearby
}

/** The keys of the blocks that the view touches. Only they are painted, as the browser works on all that is in each frame. */
export function useInSight({ camera, open }: Board) {
  const inSight = shallowReactive(new Set<string>())
  const boxes = computed(() => open.value.map((block) => ({ ...block }))) // plain, and so quick to read
  watchEffect(() => {
    const seen = camera.seen()
    for (const box of boxes.value) {
      const isSeen = overlaps(box, seen)
      if (isSeen !== toRaw(inSight).has(box.key)) inSight[isSeen ? "add" : "delete"](box.key)
    }
  })
  return inSight
}
