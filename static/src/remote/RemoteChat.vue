<script setup lang="ts">
import type { Schemas } from "@/api/client"
import ChatView from "@/chat/ChatView.vue"
import { useConversation } from "@/chat/sessions"
import { t } from "@/i18n"
import type { State } from "./transport"

const { studio } = defineProps<{ chats: Schemas["ChatOut"][]; studio: State | null }>()
const id = defineModel<number>()
const chat = useConversation(() => id.value)
const place = () => (studio ? { project: studio.project, playhead: Math.round(studio.tick) } : {})
</script>

<template>
  <div class="column chat">
    <select v-model="id" :aria-label="t('chat.all')">
      <option :value="undefined">{{ t("chat.new") }}</option>
      <option v-for="each in chats" :key="each.id" :value="each.id">{{ each.title || t("chat.new") }}</option>
    </select>
    <ChatView :chat="chat" :place="place" class="grow" @open="id = $event" @forked="id = $event" />
  </div>
</template>

<style scoped>
.chat > select {
  flex: none;
  margin: 8px 12px 0;
}
.chat :deep(form.box button) {
  min-height: 44px;
}
</style>
