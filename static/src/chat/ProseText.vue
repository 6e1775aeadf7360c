<script setup lang="ts">
import { toHtml } from "./markdown"

defineProps<{ text: string }>()
</script>

<template>
  <div class="prose" v-html="toHtml(text)" />
</template>

<style scoped>
.prose {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  overflow-x: auto;
  overflow-wrap: anywhere;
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
  background: var(--sunken);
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
