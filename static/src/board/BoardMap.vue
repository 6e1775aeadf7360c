<script setup lang="ts">
import { computed, shallowRef, useTemplateRef, watch, watchPostEffect } from "vue"
import { t } from "@/i18n"
import { drag } from "@/ui/drag"
import { useBoard } from "./board"
import { KINDS } from "./kinds"
import { around, middleOf } from "./placing"

const [WIDTH, HEIGHT, MARGIN] = [176, 116, 6]

/** Vue Flow's own map is drawn again in every frame of a pan. In this one, only the frame of the view moves. */
const { camera, open } = useBoard()
const rested = shallowRef(camera.seen())
const map = computed(() => {
  const all = around([...open.value, rested.value])
  const scale = Math.min((WIDTH - 2 * MARGIN) / (all.width || 1), (HEIGHT - 2 * MARGIN) / (all.height || 1))
  const middle = middleOf(all)
  return { scale, x: middle.x - WIDTH / 2 / scale, y: middle.y - HEIGHT / 2 / scale }
})
const shapes = computed(() => {
  const paths: Record<string, string> = {}
  for (const { x, y, width, height, content } of open.value) {
    const { tone } = KINDS[content.kind]
    paths[tone] = `${paths[tone] ?? ""}M${x} ${y}h${width}v${height}h${-width}z`
  }
  return paths
})
const frame = useTemplateRef("frame")
watchPostEffect(() => {
  const [{ x, y, width, height }, { scale, ...corner }] = [camera.seen(), map.value]
  Object.assign(frame.value?.style ?? {}, {
    transform: `translate(${(x - corner.x) * scale}px, ${(y - corner.y) * scale}px)`,
    width: `${Math.round(width * scale)}px`,
    height: `${Math.round(height * scale)}px`,
  })
})
let isHeld = false
const settle = () => camera.isMoving.value || isHeld || (rested.value = camera.seen())
watch(camera.isMoving, settle)

function steer(press: PointerEvent) {
  const { left, top, width } = (press.currentTarget as Element).getBoundingClientRect()
  const { x, y } = map.value
  const scale = (map.value.scale * width) / WIDTH
  const go = (dx: number, dy: number) =>
    camera.lookAt({
      x: x + (press.clientX + dx - left) / scale,
      y: y + (press.clientY + dy - top) / scale,
      zoom: camera.zoom.value,
    })
  isHeld = true
  go(0, 0)
  drag(press, go, () => ((isHeld = false), settle()))
}
</script>

<template>
  <div class="map" role="img" :aria-label="t('board.map')" @pointerdown="steer">
    <svg :width="WIDTH" :height="HEIGHT" :viewBox="`${map.x} ${map.y} ${WIDTH / map.scale} ${HEIGHT / map.scale}`">
      <path v-for="(path, tone) in shapes" :key="tone" :d="path" :fill="`var(--${tone})`" />
    </svg>
    <div ref="frame" class="view" />
  </div>
</template>

<style scoped>
.map {
  position: absolute;
  z-index: 1;
  right: 10px;
  bottom: 10px;
  display: flex;
  border-radius: 8px;
  outline: var(--edge);
  background: var(--panel);
  cursor: pointer;
  overflow: hidden;
  touch-action: none;
}
svg {
  opacity: 0.7;
}
.view {
  position: absolute;
  border: 1px solid var(--text);
  border-radius: 2px;
  will-change: transform;
}
@media (max-width: 760px) {
  .map {
    scale: 0.55;
    transform-origin: 100% 100%;
  }
}
</style>
