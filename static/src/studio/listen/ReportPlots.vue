<script setup lang="ts">
import { computed } from "vue"
import type { Schemas } from "@/api/client"
import { addWords, t } from "@/i18n"
import LinePlot from "./LinePlot.vue"

const { report } = defineProps<{ report: Schemas["Report"] }>()
const bars = computed(() => {
  const [first, last] = report.bars
  const step = 2 ** Math.max(0, Math.ceil(Math.log2((last - first + 1) / 10)))
  return Array.from({ length: Math.ceil((last - first + 1) / step) }, (_, index): [number, string] => [
    first + index * step,
    `${first + index * step}`,
  ])
})
const chords = computed(() => Object.entries(report.chords).map(([bar, chord]) => `${bar} ${chord}`))
</script>

<script lang="ts">
addWords("reference", { dashed: ["Dashed: {name}", "虚线：{name}"] })
</script>

<template>
  <div>
    <LinePlot
      :title="t('listen.spectrum')"
      :points="[...report.spectrum.entries()]"
      :other="report.reference ? [...report.reference.spectrum.entries()] : []"
      :marks="[...report.octaves.entries()]"
      :floor="-48"
    />
    <p v-if="report.reference" class="small dim">{{ t("reference.dashed", report.reference.levels) }}</p>
    <LinePlot :title="t('listen.curve')" :points="report.curve" :marks="bars" :floor="-48" />
    <p v-if="report.key" class="small">
      {{ t("listen.key", { key: report.key }) }} <span class="dim">{{ chords.join(" · ") }}</span>
    </p>
  </div>
</template>
