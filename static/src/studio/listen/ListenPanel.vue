<script setup lang="ts">
import { computed, ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import { useStudio } from "../studio"
import LevelTable from "./LevelTable.vue"
import ReferencePicker from "./ReferencePicker.vue"
import ReportFindings from "./ReportFindings.vue"
import ReportPlots from "./ReportPlots.vue"

const { editor, kept, heard } = useStudio()
const isBusy = ref(false)
const report = computed(() => heard.value?.report)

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
        <ReportFindings :report="report" />
        <LevelTable :report="report" />
      </div>
      <ReportPlots :report="report" />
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
</style>
