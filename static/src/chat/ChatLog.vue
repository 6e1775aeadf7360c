<script setup lang="ts">
import { computed, ref } from "vue"
import { t } from "@/i18n"
import AgentCard from "./AgentCard.vue"
import { blocksOf } from "./blocks"
import CallGroup from "./CallGroup.vue"
import ChatMessage from "./ChatMessage.vue"
import { isOpen, type Conversation, type Message } from "./conversation"
import DiffCard from "./DiffCard.vue"
import EditCard from "./EditCard.vue"
import PinSlot from "./PinSlot.vue"
import RunTimeline from "./RunTimeline.vue"
import WaitingCard from "./WaitingCard.vue"

const { chat } = defineProps<{ chat: Conversation; isNested?: boolean }>()
const emit = defineEmits<{ again: [message: Message, text: string]; fork: [message: Message] }>()
const blocks = computed(() => blocksOf(chat.messages.value))
const timed = ref<number>()

function retry({ id }: Message) {
  const asked = chat.messages.value.findLast((message) => message.role === "user" && message.id < id)
  if (asked) emit("again", asked, asked.text)
}
</script>

<template>
  <div class="column blocks">
    <button v-if="chat.hasOlder.value" class="filled" @click="chat.loadOlder()">{{ t("chat.older") }}</button>
    <template v-for="block in blocks" :key="block.key">
      <ChatMessage
        v-if="block.kind === 'message'"
        :class="{ failure: block === blocks.at(-1) && chat.shown.status === 'failed' }"
        :chat-id="chat.id"
        :message="block.message"
        :has-actions="
          !isNested &&
          (block.isLast ||
            block.message.role === 'user' ||
            (block.message.role === 'notice' &&
              !!block.message.run_id &&
              block === blocks.at(-1) &&
              !isOpen(chat.shown.status)))
        "
        @edit="emit('again', block.message, $event)"
        @retry="retry(block.message)"
        @fork="emit('fork', block.message)"
        @timeline="timed = block.message.run_id ?? undefined"
      />
      <CallGroup v-else-if="block.kind === 'calls'" :name="block.key" :calls="block.calls" :thoughts="block.thoughts" />
      <WaitingCard
        v-else-if="block.kind === 'waiting'"
        :chat="chat"
        :message-id="block.message.id"
        :call="block.call"
      />
      <EditCard v-else-if="block.card.kind === 'edit'" v-bind="block.card">
        <PinSlot :name="`edit ${block.card.project}.${block.card.change}`" :content="block.card" />
      </EditCard>
      <DiffCard v-else-if="block.card.kind === 'diff'" :path="block.card.path" :diff="block.card.diff" />
      <template v-else-if="block.card.kind === 'agent'">
        <AgentCard
          v-for="agent in chat.shown.agents?.filter(({ id }) => block.card.kind === 'agent' && id === block.card.chat)"
          :key="agent.id"
          :agent="agent"
        />
      </template>
    </template>
    <p v-if="isOpen(chat.shown.status) && chat.shown.status !== 'asking'" class="dim">
      {{ t(`run.${chat.shown.status}`) }}
    </p>
    <RunTimeline v-if="timed" :chat-id="chat.id" :run-id="timed" @close="timed = undefined" />
  </div>
</template>

<style scoped>
.blocks {
  gap: 10px;
}
.blocks > :deep(*) {
  flex: none;
}
/* A reply that grows leaves the paint of the rest alone. */
.blocks > :deep(:is(article, .calls)) {
  contain: content;
}
</style>
