<script setup lang="ts">
import { computed } from "vue"
import { t } from "@/i18n"
import type { ToolCall } from "./conversation"
import PinSlot from "./PinSlot.vue"
import ToolCard from "./ToolCard.vue"
import { toolName } from "./words"

const { calls } = defineProps<{ name: string; calls: ToolCall[]; thoughts: string[] }>()
const FOLDS_FROM = 3
const failures = computed(() => calls.filter(({ is_error }) => is_error).length)
</script>

<template>
  <component :is="calls.length >= FOLDS_FROM ? 'details' : 'div'" class="calls" :class="{ failed: failures }">
    <summary v-if="calls.length >= FOLDS_FROM" class="dim clipped small">
      <span v-if="failures" class="bad">{{ t("chat.failures", { count: failures }) }} ·</span>
      {{ t("chat.calls", { count: calls.length }) }}:
      {{ [...new Set(calls.map((call) => toolName(call.name)))].join(", ") }}
    </summary>
    <div class="stack">
      <template v-for="(call, index) in calls" :key="index">
        <details v-if="thoughts[index]" class="dim small thought">
          <summary>{{ t("chat.thinking") }}</summary>
          <p class="words">{{ thoughts[index] }}</p>
        </details>
        <div class="row call">
          <ToolCard :call="call" class="grow" />
          <PinSlot
            v-if="call.result"
            :name="`call ${name}.${index}`"
            :content="{ kind: 'call', name: call.name, text: call.result }"
            class="dim"
          />
        </div>
      </template>
    </div>
  </component>
</template>

<style scoped>
.stack {
  gap: 4px;
}
.call {
  align-items: start;
}
.thought p {
  font-style: italic;
}
summary + .stack {
  margin-top: 6px;
}
</style>
