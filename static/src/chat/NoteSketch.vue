<script setup lang="ts">
import { computed } from "vue"
import type { Schemas } from "@/api/client"
import type { Player } from "@/audio/player"
import { t } from "@/i18n"

/** With a player, it shows where that is. */
const { sketch } = defineProps<{ sketch: Schemas["Sketch"]; player?: Player }>()
const box = computed(() => {
  const pitches = [...sketch.added, ...sketch.removed].map(([, , pitch]) => pitch)
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)]
  const height = Math.max(high - low + 3, 14)
  return `${sketch.start} ${-(low + high + height - 1) / 2} ${sketch.end - sketch.start} ${height}`
})
const path = (notes: number[][]) =>
  notes.map(([start, length, pitch]) => `M${start} ${-pitch}h${length * 0.9}v1h${-length * 0.9}z`).join("")
const [removed, added] = [computed(() => path(sketch.removed)), computed(() => path(sketch.added))]
</script>

<template>
  <svg :viewBox="box" preserveAspectRatio="none" role="img" :aria-label="t('card.sketch', { name: sketch.name })">
    <path :d="removed" fill="var(--strong)" />
    <path :d="added" :fill="sketch.color" />
    <path v-if="player" :d="`M${player.tick.value} -200v400`" stroke="var(--text)" vector-effect="non-scaling-stroke" />
  </svg>
</template>

<style scoped>
svg {
  display: block;
  width: 100%;
  height: 48px;
  border-radius: 4px;
  background: var(--sunken);
}
</style>
