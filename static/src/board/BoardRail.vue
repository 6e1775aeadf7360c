<script setup lang="ts">
import { computed, reactive } from "vue"
import { t } from "@/i18n"
import { candidateKey, chatKey, useBoard } from "./board"
import type { Content } from "./layout"
import RailRow from "./RailRow.vue"

const emit = defineEmits<{ went: [] }>()
const board = useBoard()
/** A long list of pins begins folded. */
const FOLDS_ABOVE = 40
const chosen = reactive<Record<string, boolean>>({})
const isShown = (word: string, count: number) => chosen[word] ?? (word !== "board.pins" || count <= FOLDS_ABOVE)
const row = (key: string, content: Content) => ({ key, content: board.layout.blocks.get(key)?.content ?? content })
const sections = computed(() => ({
  "chat.all": [...board.chats.value.keys()].map((id) => row(chatKey(id), { kind: "chat", id })),
  "candidate.all": (board.candidates.value ?? []).map(({ id }) => row(candidateKey(id), { kind: "candidate", id })),
  "board.pins": board.blocks.value.filter(({ content }) => !("id" in content)),
}))
</script>

<template>
  <nav :aria-label="t('board.rail')">
    <template v-for="(rows, word) in sections" :key="word">
      <details
        v-if="rows.length || word === 'chat.all'"
        :open="isShown(word, rows.length)"
        @toggle="chosen[word] = ($event.target as HTMLDetailsElement).open"
      >
        <summary class="dim small">{{ t(word) }} · {{ rows.length }}</summary>
        <ul v-if="isShown(word, rows.length)" class="plain">
          <RailRow v-for="{ key, content } in rows" :key="key" :name="key" :content="content" @went="emit('went')" />
        </ul>
        <p v-if="!rows.length" class="dim">{{ t("board.noChats") }}</p>
      </details>
    </template>
  </nav>
</template>

<style scoped>
nav {
  flex: none;
  width: 232px;
  padding: 0 6px 6px;
  border-right: var(--edge);
  background: var(--panel);
  overflow-y: auto;
  contain: strict;
}
summary,
p {
  padding: 10px 6px 4px;
}
@media (max-width: 760px) {
  nav {
    position: absolute;
    z-index: 2;
    inset: 0 auto 0 0;
    width: 280px;
    box-shadow: var(--shadow);
  }
}
</style>
