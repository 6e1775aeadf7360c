<script setup lang="ts">
import { ChartGantt, Copy, GitFork, Pencil, RotateCcw } from "@lucide/vue"
import { computed, ref } from "vue"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import IconButton from "@/ui/IconButton.vue"
import type { Message } from "./conversation"
import PinSlot from "./PinSlot.vue"
import ProseText from "./ProseText.vue"

const { message } = defineProps<{ chatId: number; message: Message; hasActions: boolean }>()
const emit = defineEmits<{ edit: [text: string]; retry: []; fork: []; timeline: [] }>()
const draft = ref<string>()
const pinned = computed(() => ({
  name: `message ${message.id}`,
  content: { kind: message.role === "user" ? "words" : "reply", text: message.text } as const,
}))
const copy = () => navigator.clipboard.writeText(message.text)
</script>

<template>
  <details v-if="message.role === 'summary'" class="dim small summary">
    <summary>{{ t(message.text ? "chat.summary" : "chat.cleared") }}</summary>
    <p class="words">{{ message.text }}</p>
  </details>
  <form v-else-if="draft !== undefined" class="stack" @submit.prevent="emit('edit', draft)">
    <textarea v-model="draft" rows="3" required :aria-label="t('chat.edit')" />
    <div class="row">
      <span class="grow" />
      <button type="button" @click="draft = undefined">{{ t("action.cancel") }}</button>
      <button class="primary">{{ t("chat.send") }}</button>
    </div>
  </form>
  <article v-else-if="message.text || message.thinking || message.trouble" :class="message.role">
    <details v-if="message.thinking" class="dim small thought" :open="!message.complete && !message.text">
      <summary>{{ t("chat.thinking") }}</summary>
      <p class="words">{{ message.thinking }}</p>
    </details>
    <p v-if="message.trouble" role="status" class="words bad small">{{ message.trouble }}</p>
    <div
      v-if="message.role === 'assistant' && message.text"
      class="row"
      :class="message.calls.length ? 'aside' : 'answer'"
    >
      <ProseText :text="message.text" class="grow" />
      <PinSlot v-if="message.complete && !hasActions" v-bind="pinned" />
    </div>
    <div v-else-if="message.role !== 'assistant'" class="said">
      <p class="words">{{ message.role === "user" ? message.text : inOwnLanguage(message.text) }}</p>
      <img
        v-for="{ hash } in message.images"
        :key="hash"
        :src="`/api/chats/${chatId}/messages/${message.id}/images/${hash}`"
        :alt="t('chat.image')"
      />
      <p v-for="file in message.files" :key="file" class="small clipped">@{{ file }}</p>
    </div>
    <div v-if="hasActions" class="row dim actions">
      <IconButton v-if="message.role === 'user'" :icon="Pencil" :label="t('chat.edit')" @click="draft = message.text" />
      <template v-else>
        <IconButton :icon="Copy" :label="t('chat.copy')" @click="copy" />
        <IconButton :icon="RotateCcw" :label="t('chat.retry')" @click="emit('retry')" />
        <IconButton :icon="GitFork" :label="t('chat.forkHere')" @click="emit('fork')" />
        <IconButton v-if="message.run_id" :icon="ChartGantt" :label="t('chat.timeline')" @click="emit('timeline')" />
      </template>
      <PinSlot v-if="message.text" v-bind="pinned" />
    </div>
  </article>
</template>

<style scoped>
article {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
}
.user {
  display: flex;
  flex-direction: row-reverse;
  align-items: end;
}
.user .said {
  min-width: 0;
  padding: 7px 11px;
  border-radius: 12px 12px 3px;
  background: var(--wash);
}
:is(.notice, .info) .said {
  padding: 4px 10px;
  border-left: 2px solid var(--strong);
  color: var(--dim);
}
.notice .said {
  border-color: var(--warn);
}
.notice.failure .said {
  border-color: var(--bad);
  background: color-mix(in srgb, var(--bad) 9%, transparent);
  color: var(--text);
}
.answer,
.aside {
  align-items: start;
}
.answer {
  padding-left: 10px;
  border-left: 2px solid var(--accent);
}
.aside {
  color: var(--dim);
}
.thought p {
  font-style: italic;
}
.summary {
  padding-top: 6px;
  border-top: 1px dashed var(--strong);
}
img {
  max-width: 100%;
  max-height: 160px;
  margin-top: 4px;
  border-radius: var(--radius);
}
.actions {
  flex: none;
  gap: 0;
}
@media (hover: hover) {
  .user:not(:hover, :focus-within) .actions {
    opacity: 0;
  }
}
</style>
