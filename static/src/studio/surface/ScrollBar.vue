<script setup lang="ts">
import { computed } from "vue"
import { drag } from "@/ui/drag"
import { useStudio } from "../studio"
import type { Viewport } from "./viewport"

const { view } = defineProps<{ view: Viewport }>()
const { song } = useStudio()
const total = computed(() => Math.max(song.end + (view.end - view.start) / 4, view.end, 1))

function press(event: PointerEvent) {
  const ticksPerPixel = total.value / view.width.value
  if (event.target === event.currentTarget) view.scrollTo(event.offsetX * ticksPerPixel - (view.end - view.start) / 2)
  const start = view.start
  drag(event, (dx) => view.scrollTo(start + dx * ticksPerPixel))
}
</script>

<template>
  <div class="scrollbar" @pointerdown="press">
    <div
      :style="{
        transform: `translateX(${(view.start / total) * view.width.value}px)`,
        width: `${((view.end - view.start) / total) * 100}%`,
      }"
    />
  </div>
</template>

<style scoped>
.scrollbar {
  height: 10px;
  padding: 2px 0;
  overflow: hidden;
  background: var(--panel);
  touch-action: none;
}
.scrollbar div {
  min-width: 16px;
  height: 100%;
  border-radius: 3px;
  background: var(--strong);
}
</style>
