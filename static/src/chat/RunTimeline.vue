<script setup lang="ts">
import { computed } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import ModalDialog from "@/ui/ModalDialog.vue"
import { toolName } from "./words"

const { chatId, runId } = defineProps<{ chatId: number; runId: number }>()
const [spans] = loading(() =>
  data(api.GET("/api/chats/{id}/runs/{run_id}", { params: { path: { id: chatId, run_id: runId } } })),
)
const end = computed(() => Math.max(...spans.value!.map(({ began, seconds }) => began + seconds)))

function bar({ began, seconds, kind, is_error }: Schemas["Interval"]) {
  const [first, color] = [spans.value![0].began, is_error ? "bad" : kind === "model" ? "accent" : "good"]
  const share = (time: number) => `${(100 * time) / (end.value - first)}%`
  return { marginLeft: share(began - first), width: share(seconds), background: `var(--${color})` }
}
</script>

<template>
  <ModalDialog :title="t('chat.timeline')" :width="720">
    <div v-for="(span, index) in spans" :key="index">
      <div class="row small">
        <span class="grow clipped">{{ span.agent && `${span.agent} · ` }}{{ toolName(span.name) }}</span>
        <span v-if="span.kind === 'model'" class="dim">{{ t("chat.spanTokens", span) }} ·</span>
        <span>{{ `${span.seconds.toFixed(2)} s` }}</span>
      </div>
      <div class="lane"><div :style="bar(span)" /></div>
    </div>
  </ModalDialog>
</template>

<style scoped>
.lane {
  background: var(--sunken);
}
.lane div {
  min-width: 2px;
  height: 6px;
}
</style>
