<script setup lang="ts">
import { h, provide, watch } from "vue"
import ChatView from "@/chat/ChatView.vue"
import { PINNER } from "@/chat/place"
import { useConversation } from "@/chat/sessions"
import { chatKey, useBoard } from "./board"
import type { Content } from "./layout"
import PinButton from "./PinButton.vue"

const MESSAGES_AT_FIRST = 8

const { id, isFull } = defineProps<{ id: number; isFull: boolean }>()
const { editor, openChat, camera, drafts, lastChat } = useBoard()
const chat = useConversation(() => id, MESSAGES_AT_FIRST)
const place = () => ({ project: editor.id })
const beside = (other: number) => openChat(other, chatKey(id))

watch(
  () => !isFull,
  (isHeld) => chat.value!.hold(isHeld),
)
provide(PINNER, (props: { name: string; content: Content }) => h(PinButton, { ...props, chat: id }))
</script>

<template>
  <ChatView
    v-model:draft="drafts[id]"
    :is-deaf="lastChat !== chatKey(id)"
    :chat="chat"
    :place="place"
    class="grow"
    :class="camera.detail.value"
    @open="beside"
    @forked="beside"
  />
</template>

<style scoped>
/* From the middle distance a chat shows what was asked, what was answered and what went wrong. */
.middle :deep(:is(.thought, .calls:not(.failed), .aside, .actions, .pickers)) {
  display: none;
}
.middle :deep(.log) {
  font-size: 17px;
}
</style>
