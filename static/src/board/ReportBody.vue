<script setup lang="ts">
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import LinePlot from "@/studio/listen/LinePlot.vue"

defineProps<{ report: Schemas["Report"]; isOld: boolean }>()
</script>

<template>
  <div class="stack">
    <p v-if="isOld" class="dim small">{{ t("listen.old") }}</p>
    <div class="row wraps figures">
      <p v-for="name in ['lufs', 'true_peak', 'range', 'width'] as const" :key="name">
        <span class="dim small">{{ t(`listen.${name}`) }}</span> {{ report.mix[name]?.toFixed(1) ?? "–" }}
      </p>
    </div>
    <LinePlot
      :title="t('listen.curve')"
      :points="report.curve"
      :marks="[...new Set(report.bars)].map((bar) => [bar, `${bar}`])"
      :floor="-48"
    />
    <LinePlot
      :title="t('listen.spectrum')"
      :points="[...report.spectrum.entries()]"
      :other="report.reference ? [...report.reference.spectrum.entries()] : []"
      :marks="[...report.octaves.entries()]"
      :floor="-48"
    />
    <p v-if="report.reference" class="dim small">{{ t("board.dashed", report.reference.levels) }}</p>
    <p v-for="remark in report.remarks" :key="remark">{{ remark }}</p>
    <p v-for="(finding, index) in report.findings" :key="index">{{ t(`finding.${finding.kind}`, finding) }}</p>
  </div>
</template>

<style scoped>
.figures {
  gap: 0 12px;
}
</style>
