<script setup lang="ts">
import { computed } from "vue"
import { api, data } from "@/api/client"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import { useStudio } from "../studio"
import type { Plugin } from "./plugins"

const { plugin, track, device } = defineProps<{ plugin: Plugin; track: number; device: number }>()
const { player, plugins } = useStudio()
const slot = computed(() => plugins.slotAt(track, device))
const isMine = computed(() => player.joined.value?.is_mine)
const work = (action: "reload" | "edit") => player.send({ type: "plugin", action, track, device })
const allow = () =>
  data(
    api.POST("/api/hosts/{id}/trusted", {
      params: { path: { id: player.joined.value!.id! } },
      body: { hash: plugin.state!.hash },
    }),
  )
</script>

<template>
  <div v-if="slot" class="stack state">
    <p v-if="slot.detail" role="alert" class="bad words">{{ inOwnLanguage(slot.detail) }}</p>
    <button v-if="slot.state === 'failed'" class="primary" @click="work('reload')">{{ t("rack.reload") }}</button>
    <button v-else-if="slot.state === 'untrusted' && isMine" class="primary" @click="allow">
      {{ t("rack.allow") }}
    </button>
    <button v-else-if="slot.values.length && isMine" class="filled" @click="work('edit')">
      {{ t("rack.editor") }}
    </button>
  </div>
</template>

<style scoped>
.state {
  flex: none;
  max-width: 240px;
  padding: 8px;
}
</style>
