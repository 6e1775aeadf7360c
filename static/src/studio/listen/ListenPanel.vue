<script setup lang="ts">
import { computed, ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import { useStudio } from "../studio"
import LinePlot from "./LinePlot.vue"
import ReferencePicker from "./ReferencePicker.vue"

const COLUMNS = ["lufs", "change", "true_peak", "range", "width"] as const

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
const groups = computed(() => {
  const { mix, tracks, sections, reference } = report.value!
  return [[{ ...mix, name: t("listen.mix") }, ...(reference ? [reference.levels] : [])], tracks, sections]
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
      <ReferencePicker />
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
        <table>
          <thead>
            <tr class="dim small">
              <td />
              <th v-for="column in COLUMNS" :key="column">{{ t(`listen.${column}`) }}</th>
              <th>{{ t("listen.repetition") }}</th>
            </tr>
          </thead>
          <tbody v-for="(group, index) in groups" :key="index">
            <tr v-for="(levels, row) in group" :key="row">
              <th class="clipped">{{ levels.name }}</th>
              <td v-for="column in COLUMNS" :key="column">
                {{ levels[column]?.toFixed(column === "width" ? 0 : 1) ?? "–" }}
              </td>
              <td>{{ levels.repetition?.join(" / ") }}</td>
            </tr>
          </tbody>
        </table>
        <p v-for="remark in report.remarks" :key="remark" class="finding">{{ remark }}</p>
        <p v-for="(finding, index) in report.findings" :key="index" class="finding">
          {{ t(`finding.${finding.kind}`, finding) }}
        </p>
      </div>
      <div>
        <LinePlot :title="t('listen.curve')" :points="report.curve" :marks="bars" :floor="-48" />
        <LinePlot
          :title="t('listen.spectrum')"
          :points="[...report.spectrum.entries()]"
          :other="report.reference ? [...report.reference.spectrum.entries()] : []"
          :marks="[...report.octaves.entries()]"
          :floor="-48"
        />
        <p v-if="report.reference" class="small dim">{{ t("reference.dashed", report.reference.levels) }}</p>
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
}
table {
  width: 100%;
  border-collapse: collapse;
  font-variant-numeric: tabular-nums;
  text-align: right;
}
td,
thead th {
  padding-left: 6px;
}
th {
  font-weight: 500;
}
tbody {
  border-top: var(--edge);
}
tbody th {
  max-width: 120px;
  text-align: left;
}
.finding {
  margin-top: 8px;
  padding-left: 8px;
  border-left: 2px solid var(--warn);
}
</style>
