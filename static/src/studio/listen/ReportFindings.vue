<script setup lang="ts">
import { computed } from "vue"
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"

const { report } = defineProps<{ report: Schemas["Report"] }>()
const advice = computed(() => {
  const { mix, reference, remarks = [], findings } = report
  const gap = reference && mix.lufs !== null && mix.lufs - reference.levels.lufs!
  return [
    ...(gap ? [t(gap > 0 ? "listen.louder" : "listen.quieter", { lu: Math.abs(gap).toFixed(1) })] : []),
    ...remarks.map(inOwnLanguage),
    ...findings.map((finding) => t(`finding.${finding.kind}`, finding)),
  ]
})
</script>

<template>
  <p v-for="(line, index) in advice" :key="index" class="finding">{{ line }}</p>
</template>

<style scoped>
.finding {
  margin-bottom: 8px;
  padding-left: 8px;
  border-left: 2px solid var(--warn);
}
</style>
