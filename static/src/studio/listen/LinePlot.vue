<script setup lang="ts">
import { computed } from "vue"

const [WIDTH, HEIGHT, MARGIN] = [420, 130, 28]
const {
  points,
  marks,
  floor,
  other = [],
} = defineProps<{
  title: string
  points: number[][]
  other?: number[][]
  marks: [number, string][]
  floor: number
}>()
const levels = computed(() => [0, 1, 2, 3, 4].map((step) => (floor * step) / 4))

function x(at: number) {
  const [first, last] = [Math.min(marks[0][0], points[0][0]), points.at(-1)![0]]
  return MARGIN + ((at - first) / (last - first || 1)) * (WIDTH - MARGIN - 14)
}
const y = (level: number) => 6 + Math.min(1, Math.max(0, level / floor)) * (HEIGHT - 24)
const line = (through: number[][]) => through.map(([at, level]) => `${x(at)},${y(level)}`).join(" ")
</script>

<template>
  <figure v-if="points.length">
    <figcaption class="dim small">{{ title }}</figcaption>
    <svg :viewBox="`0 0 ${WIDTH} ${HEIGHT}`" role="img" :aria-label="title">
      <g v-for="level in levels" :key="level">
        <path :d="`M${MARGIN} ${y(level)}H${WIDTH}`" stroke="var(--line)" />
        <text :x="MARGIN - 5" :y="y(level) + 3" text-anchor="end">{{ level }}</text>
      </g>
      <text v-for="[at, label] in marks" :key="at" :x="x(at)" :y="HEIGHT - 3" text-anchor="middle">{{ label }}</text>
      <polyline :points="line(other)" class="other" />
      <polyline :points="line(points)" />
    </svg>
  </figure>
</template>

<style scoped>
figure:not(:first-child) {
  margin-top: 10px;
}
text {
  fill: var(--dim);
  font-size: 10px;
}
polyline {
  fill: none;
  stroke: var(--accent);
  stroke-width: 1.5;
}
.other {
  stroke: var(--dim);
  stroke-dasharray: 4 3;
}
</style>
