<script setup lang="ts">
import { Bot, Square } from "@lucide/vue"
import { defineAsyncComponent, ref, watch } from "vue"
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { isOpen } from "./conversation"
import { useConversation } from "./sessions"

const ChatLog = defineAsyncComponent(() => import("./ChatLog.vue"))
const { agent } = defineProps<{ agent: Schemas["ChatOut"] }>()
const isShown = ref(false)
const chat = useConversation(() => (isShown.value ? agent.id : undefined))

watch(
  () => agent.status === "asking",
  (asks) => (isShown.value ||= asks),
  { immediate: true },
)
</script>

<template>
  <details class="box" :open="isShown" @toggle="isShown = ($event.target as HTMLDetailsElement).open">
    <summary class="row">
      <Bot :size="15" aria-hidden="true" />
      <span class="grow clipped">{{ agent.title }}</span>
      <span class="badge">{{ t(`run.${agent.status}`) }}</span>
    </summary>
    <template v-if="chat">
      <ChatLog :chat="chat" is-nested class="log" />
      <IconButton v-if="isOpen(agent.status)" :icon="Square" :label="t('chat.stop')" @click="chat.stop()" />
    </template>
  </details>
</template>

<style scoped>
summary {
  gap: 6px;
}
.log {
  margin-top: 10px;
}
</style>
