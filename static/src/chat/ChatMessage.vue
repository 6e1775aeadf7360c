<script setup lang="ts">
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import type { Message } from "./conversation"
import EditCard from "./EditCard.vue"
import { toHtml } from "./markdown"
import { useStudioBeside } from "./place"
import ToolCard from "./ToolCard.vue"

type Card = { project: number; step: number; sketches: Schemas["Sketch"][] }

defineProps<{ message: Message }>()
const studio = useStudioBeside()
</script>

<template>
  <article v-if="message.text || message.thinking || message.calls.length" :class="message.role">
    <details v-if="message.thinking" class="dim">
      <summary>{{ t("chat.thinking") }}</summary>
      <p class="words">{{ message.thinking }}</p>
    </details>
    <p v-if="message.role === 'user'" class="words">{{ message.text }}</p>
    <p v-else-if="message.role === 'notice'" class="words">{{ inOwnLanguage(message.text) }}</p>
    <div v-else-if="message.text" class="prose" v-html="toHtml(message.text)" />
    <template v-for="call in message.calls" :key="call.id">
      <ToolCard :call="call" />
      <template v-for="({ project, step, sketches }, index) in (call.cards ?? []) as Card[]" :key="index">
        <EditCard v-if="studio?.editor.id === project" :studio="studio" :step="step" :sketches="sketches" />
      </template>
    </template>
  </article>
</template>

<style scoped>
article {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  overflow-wrap: anywhere;
}
.user {
  align-self: flex-end;
  max-width: 88%;
  padding: 7px 11px;
  border-radius: 12px 12px 3px;
  background: var(--wash);
}
.notice {
  padding: 4px 10px;
  border-left: 2px solid var(--warn);
  color: var(--dim);
}
.words {
  white-space: pre-wrap;
}
summary {
  cursor: pointer;
}
.prose {
  display: grid;
  gap: 8px;
  overflow-x: auto;
}
.prose :deep(:is(ul, ol)) {
  padding-left: 20px;
}
.prose :deep(:is(h1, h2, h3)) {
  font-size: 14px;
}
.prose :deep(code) {
  font: 12px var(--mono);
}
.prose :deep(pre) {
  padding: 8px;
  border-radius: var(--radius);
  background: var(--back);
  white-space: pre-wrap;
}
.prose :deep(table) {
  border-collapse: collapse;
}
.prose :deep(:is(td, th)) {
  padding: 2px 8px;
  border: var(--edge);
}
</style>
