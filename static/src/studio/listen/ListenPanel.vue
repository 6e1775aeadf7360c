<script setup lang="ts">
import { computed, ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import { useStudio } from "../studio"
import LevelTable from "./LevelTable.vue"
import LinePlot from "./LinePlot.vue"
import ReferencePicker from "./ReferencePicker.vue"

const { editor, kept, heard } = useStudio()
const isBusy = ref(false)
const report = computed(() => heard.value?.report)
const bars = computed(() => {
  const [first, last] = report.value!.bars
  const step = 2 ** Math.max(0, Math.ceil(Math.log2((last - first + 1) / 10)))
  return Array.from({ length: Math.ceil((last - first + 1) / step) }, (_, index): [number, string] => [
    first + index * step,
    `${first + index * step}`,
  ])
})
const advice = computed(() => {
  const { mix, reference, remarks = [], findings } = report.value!
  const gap = reference && mix.lufs !== null && mix.lufs - reference.levels.lufs!
  return [
    ...(gap ? [t(gap > 0 ? "listen.louder" : "listen.quieter", { lu: Math.abs(gap).toFixed(1) })] : []),
    ...remarks.map(inOwnLanguage),
    ...findings.map((finding) => t(`finding.${finding.kind}`, finding)),
  ]
})

async function listen(body: Schemas["Span"]) {
  const revision = editor.number
  isBusy.value = true
  try {
    heard.value = {
      revision,
      report: await data(api.POST("/api/projects/{id}/listen", { params: editor.params, body })),
    }
  } finally {
    isBusy.value = false
  }
}
</script>

<template>
  <div class="listen" tabindex="0">
    <div class="row wraps whole">
      <button class="primary" :disabled="isBusy" @click="listen({})">{{ t("listen.song") }}</button>
      <button v-if="kept.loop.isOn" class="filled" :disabled="isBusy" @click="listen(kept.loop)">
        {{ t("listen.loop") }}
      </button>
      <ReferencePicker @changed="listen({})" />
      <span class="dim" role="status">
        {{
          isBusy
            ? t("chat.working")
            : !heard
              ? t("listen.about")
              : heard.revision === editor.number
                ? ""
                : t("listen.old")
        }}
      </span>
    </div>
    <template v-if="report">
      <div>
        <p v-for="(line, index) in advice" :key="index" class="finding">{{ line }}</p>
        <LevelTable :report="report" />
      </div>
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
          {{ t("listen.key", { key: report.key }) }}
          <span class="dim">{{
            Object.entries(report.chords)
              .map(([bar, chord]) => `${bar} ${chord}`)
              .join(" · ")
          }}</span>
        </p>
      </div>
    </template>
  </div>
</template>

<style scoped>
.listen {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(360px, 100%), 1fr));
  align-content: start;
  gap: 10px 28px;
  padding: 10px 14px;
  overflow: auto;
}
.whole {
  grid-column: 1 / -1;
  gap: 8px;
}
.finding {
  margin-bottom: 8px;
  padding-left: 8px;
  border-left: 2px solid var(--warn);
}
</style>
