<script setup lang="ts">
import { t } from "@/i18n"
import type { ToolCall } from "./conversation"
import ToolCard from "./ToolCard.vue"
import { toolName } from "./words"

defineProps<{ calls: ToolCall[]; thoughts: string[] }>()
const FOLDS_FROM = 3
</script>

<template>
  <component :is="calls.length >= FOLDS_FROM ? 'details' : 'div'">
    <summary v-if="calls.length >= FOLDS_FROM" class="dim clipped small">
      {{ t("chat.calls", { count: calls.length }) }}:
      {{ [...new Set(calls.map(({ name }) => toolName(name)))].join(", ") }}
    </summary>
    <div class="stack">
      <template v-for="(call, index) in calls" :key="index">
        <details v-if="thoughts[index]" class="dim small">
          <summary>{{ t("chat.thinking") }}</summary>
          <p class="words">{{ thoughts[index] }}</p>
        </details>
        <ToolCard :call="call" />
      </template>
    </div>
  </component>
</template>

<style scoped>
.stack {
  gap: 4px;
}
summary + .stack {
  margin-top: 6px;
}
</style>
