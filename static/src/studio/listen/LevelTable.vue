<script setup lang="ts">
import { computed } from "vue"
import type { Schemas } from "@/api/client"
import { t, te } from "@/i18n"

const { report } = defineProps<{ report: Schemas["Report"] }>()
const FIGURES = ["lufs", "change", "true_peak", "range", "width"] as const
const figures = computed(() => FIGURES.filter((name) => name !== "change" || report.mix.change != null))
const groups = computed(() => {
  const { mix, tracks, sections, reference } = report
  const compared = reference ? [{ ...reference.levels, name: t("listen.reference") }] : []
  return [[{ ...mix, name: t("listen.mix") }, ...compared], tracks, sections]
})
const hintOf = (name: string) => (te(`listen.${name}Hint`) ? t(`listen.${name}Hint`) : undefined)
</script>

<template>
  <table>
    <thead>
      <tr class="dim small">
        <td />
        <th v-for="name in [...figures, 'repetition']" :key="name" :title="hintOf(name)">{{ t(`listen.${name}`) }}</th>
      </tr>
    </thead>
    <tbody v-for="(group, index) in groups" :key="index">
      <tr v-for="(levels, row) in group" :key="row">
        <th class="clipped" :title="levels.name">{{ levels.name }}</th>
        <td v-for="name in figures" :key="name">{{ levels[name]?.toFixed(name === "width" ? 0 : 1) ?? "–" }}</td>
        <td>{{ levels.repetition?.join("/") }}</td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
table {
  width: 100%;
  border-collapse: collapse;
  text-align: right;
}
td,
thead th {
  padding-left: 6px;
}
th {
  font-weight: 500;
}
thead th {
  cursor: help;
}
tbody {
  border-top: var(--edge);
}
tbody th {
  max-width: 120px;
  text-align: left;
}
</style>
