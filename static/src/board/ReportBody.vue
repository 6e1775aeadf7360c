<script setup lang="ts">
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import ReportFindings from "@/studio/listen/ReportFindings.vue"
import ReportPlots from "@/studio/listen/ReportPlots.vue"

defineProps<{ report: Schemas["Report"]; isOld: boolean }>()
</script>

<template>
  <p v-if="isOld" class="dim small">{{ t("listen.old") }}</p>
  <div class="row wraps figures">
    <p v-for="name in ['lufs', 'true_peak', 'range', 'width'] as const" :key="name">
      <span class="dim small">{{ t(`listen.${name}`) }}</span> {{ report.mix[name]?.toFixed(1) ?? "–" }}
    </p>
  </div>
  <ReportFindings :report="report" />
  <ReportPlots :report="report" />
</template>

<style scoped>
.figures {
  gap: 0 12px;
  margin-bottom: 8px;
}
</style>
