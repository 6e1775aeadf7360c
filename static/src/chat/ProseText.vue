<script setup lang="ts">
import { onMounted, useTemplateRef, watch } from "vue"
import { toHtml } from "./markdown"
import { morph } from "./morph"

const { text } = defineProps<{ text: string }>()
const root = useTemplateRef("root")
const draw = () => morph(root.value!, Object.assign(document.createElement("div"), { innerHTML: toHtml(text) }))

onMounted(draw)
watch(() => text, draw)
</script>

<template>
  <div ref="root" class="prose" />
</template>

<style scoped>
.prose {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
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
  display: block;
  border-collapse: collapse;
  overflow-x: auto;
}
.prose :deep(:is(td, th)) {
  padding: 2px 8px;
  border: var(--edge);
}
</style>
