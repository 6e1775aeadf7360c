<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, X } from "@lucide/vue"
import { computed } from "vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import type { Conversation } from "./conversation"

const { chat } = defineProps<{ chat: Conversation }>()
const ICONS = { open: Circle, doing: CircleDot, done: CircleCheck }
const todos = computed(() => chat.shown.todos ?? [])
const done = computed(() => todos.value.filter(({ status }) => status === "done").length)
</script>

<template>
  <div v-if="chat.shown.goal" class="row small">
    <strong>{{ t("chat.goal") }}</strong>
    <span class="grow clipped">{{ chat.shown.goal }}</span>
    <IconButton :icon="X" :label="t('chat.dropGoal')" @click="chat.change({ goal: '' })" />
  </div>
  <details v-if="todos.length" class="small" :open="done < todos.length">
    <summary class="dim">{{ t("chat.todos", { done, count: todos.length }) }}</summary>
    <ul class="plain" tabindex="0">
      <li v-for="({ text, status }, index) in todos" :key="index" class="row" :class="status">
        <component :is="ICONS[status]" :size="13" aria-hidden="true" />
        <span class="grow">{{ text }}</span>
      </li>
    </ul>
  </details>
</template>

<style scoped>
ul {
  max-height: 130px;
  overflow-y: auto;
}
.doing {
  color: var(--accent);
}
.done {
  color: var(--dim);
  text-decoration: line-through;
}
</style>
