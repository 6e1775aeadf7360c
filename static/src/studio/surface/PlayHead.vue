<script setup lang="ts">
import { watch } from "vue"
import { useStudio } from "../studio"
import type { Viewport } from "./viewport"

const { view } = defineProps<{ view: Viewport }>()
const { player, prefs } = useStudio()

watch(player.tick, (tick) => prefs.follow && view.reveal(tick))
</script>

<template>
  <div class="playhead" :style="{ transform: `translateX(${Math.round(view.x(player.tick.value))}px)` }" />
</template>

<style scoped>
.playhead {
  position: absolute;
  width: 1px;
  height: 100%;
  background: var(--text);
  pointer-events: none;
  will-change: transform;
}
</style>
