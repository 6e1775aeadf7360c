<script setup lang="ts">
import { onMounted, onUnmounted, ReactiveEffect, reactive, useTemplateRef } from "vue"
import { FONT } from "./drawing"
import { wheelTravel, zoomFactor, type Gesture, type Pointer, type Scene } from "./gesture"
import type { Viewport } from "./viewport"

const { scene, view = undefined } = defineProps<{ scene: Scene; view?: Viewport; label: string }>()
const canvas = useTemplateRef("canvas")
const size = reactive({ width: 0, height: 0 })
const touches = new Map<number, Pointer>()
let held: { gesture: Gesture; from: Pointer; to: Pointer; hasMoved: boolean } | undefined
let frame = 0

const painter = new ReactiveEffect(() => {
  frame = 0
  const element = canvas.value!
  const [width, height] = [size.width, size.height].map((side) => Math.round(side * devicePixelRatio))
  if (!width || !height) return
  if (element.width !== width || element.height !== height) Object.assign(element, { width, height })
  const context = element.getContext("2d", { alpha: false })!
  context.save()
  context.scale(devicePixelRatio, devicePixelRatio)
  Object.assign(context, { font: FONT, textBaseline: "middle" })
  scene.draw(context, size.width, size.height)
  context.restore()
})
painter.scheduler = () => (frame ||= requestAnimationFrame(() => painter.run()))

const observer = new ResizeObserver(([{ contentRect }]) => {
  Object.assign(size, { width: contentRect.width, height: contentRect.height })
  view?.resize(size.width)
})

function pointer(event: MouseEvent): Pointer {
  const { left, top } = canvas.value!.getBoundingClientRect()
  const isTouch = (event as PointerEvent).pointerType === "touch"
  return {
    x: event.clientX - left,
    y: event.clientY - top,
    shift: event.shiftKey,
    alt: event.altKey,
    ctrl: event.ctrlKey || event.metaKey,
    isTouch,
  }
}

function pan(dx: number, dy: number) {
  view?.scrollTo(view.tick(dx))
  scene.scrollY?.(dy)
}

/** For the middle button, and for a finger on something that has no gesture. */
function panning(last: Pointer): Gesture {
  const move = (to: Pointer) => {
    pan(last.x - to.x, last.y - to.y)
    last = to
  }
  return { move, end() {}, cancel() {} }
}

function onDown(event: PointerEvent) {
  if (event.button > 1) return
  const from = pointer(event)
  canvas.value!.setPointerCapture(event.pointerId)
  cancel()
  if (from.isTouch && touches.set(event.pointerId, from).size > 1) return
  const gesture = (event.button === 0 && scene.press?.(from)) || ((event.button || from.isTouch) && panning(from))
  if (gesture) held = { gesture, from, to: from, hasMoved: false }
}

function onMove(event: PointerEvent) {
  const to = pointer(event)
  const before = touches.get(event.pointerId)
  if (before) touches.set(event.pointerId, to)
  const other = [...touches.values()].find((touch) => touch !== to)
  if (before && other) {
    const spread = (touch: Pointer) => Math.max(40, Math.abs(touch.x - other.x))
    view?.zoom(spread(to) / spread(before), (to.x + other.x) / 2)
    pan((before.x - to.x) / 2, (before.y - to.y) / 2)
  } else if (!held) {
    canvas.value!.style.cursor = scene.cursor?.(to) ?? ""
  } else if ((held.hasMoved ||= Math.hypot(to.x - held.from.x, to.y - held.from.y) > 3)) {
    if (view && (to.x < 0 || to.x > size.width)) view.scrollTo(view.tick(Math.sign(to.x) * 12))
    held.gesture.move((held.to = to))
  }
}

function onUp(event: PointerEvent) {
  touches.delete(event.pointerId)
  if (event.type === "pointerup") held?.gesture.end(held.to, held.hasMoved)
  else held?.gesture.cancel()
  held = undefined
}

function cancel() {
  held?.gesture.cancel()
  held = undefined
}

function onKey(event: KeyboardEvent) {
  if (event.key !== "Escape" || !held) return
  event.stopImmediatePropagation()
  cancel()
}

function onWheel(event: WheelEvent) {
  const { x, y } = wheelTravel(event, size.height)
  const at = pointer(event)
  if (at.ctrl) view?.zoom(zoomFactor(y), at.x)
  else if (at.alt) scene.zoomY?.(zoomFactor(y), at.y)
  else if (at.shift || !scene.scrollY) pan(x || y, 0)
  else pan(x, y)
}

onMounted(() => {
  observer.observe(canvas.value!)
  painter.run()
  addEventListener("keydown", onKey, true)
})
onUnmounted(() => {
  observer.disconnect()
  painter.stop()
  cancelAnimationFrame(frame)
  removeEventListener("keydown", onKey, true)
})
</script>

<template>
  <div class="surface">
    <canvas
      ref="canvas"
      role="img"
      :aria-label="label"
      @pointerdown="onDown"
      @pointermove="onMove"
      @pointerup="onUp"
      @pointercancel="onUp"
      @wheel.prevent="onWheel"
      @dblclick="scene.doubleClick?.(pointer($event))"
      @contextmenu.prevent="(cancel(), scene.menu?.(pointer($event), $event))"
    />
    <slot />
  </div>
</template>

<style scoped>
.surface {
  position: relative;
  min-width: 0;
  min-height: 0;
  overflow: hidden;
}
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  touch-action: none;
}
</style>
