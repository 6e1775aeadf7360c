<script setup lang="ts">
import { computed } from "vue"
import NoteSketch from "@/chat/NoteSketch.vue"
import { t } from "@/i18n"
import { useBoard } from "./board"
import { plain } from "./kinds"
import type { Content } from "./layout"

/** A block from afar, in type large enough to be read there. */
const { content } = defineProps<{ content: Content }>()
const { chats, candidateOf, editor } = useBoard()
const chat = computed(() => (content.kind === "chat" ? chats.value.get(content.id) : undefined))
const candidate = computed(() => (content.kind === "candidate" ? candidateOf(content.id) : undefined))
const sketches = computed(() =>
  (content.kind === "edit" ? content.sketches : (candidate.value?.sketches ?? []))
    .filter(({ added, removed }) => added.length + removed.length)
    .slice(0, 4),
)
const text = computed(() => {
  if (content.kind === "brief") return editor.song.isLoaded ? plain(editor.song.head.brief) : ""
  if (content.kind === "report")
    return content.report.findings.map((each) => t(`finding.${each.kind}`, each)).join("\n")
  if (!("text" in content)) return candidate.value?.adopted ? t("candidate.adopted") : ""
  const [first, ...rest] = plain(content.text).split("\n")
  // A short first line is the title, and all of it shows there.
  return [...(first.length > 16 || content.kind === "call" ? [first] : []), ...rest].join("\n")
})
</script>

<template>
  <div class="column grow outline">
    <template v-if="chat">
      <p v-for="(prompt, index) in chat.prompts" :key="index" class="clipped prompt">{{ prompt }}</p>
      <p v-if="chat.status && chat.status !== 'done'" :class="chat.status">{{ t(`run.${chat.status}`) }}</p>
      <p v-if="chat.answer" class="words answer">{{ plain(chat.answer) }}</p>
    </template>
    <p v-else-if="text" class="words dim">{{ text }}</p>
    <NoteSketch v-for="sketch in sketches" :key="sketch.track_id" :sketch="sketch" class="grow" />
  </div>
</template>

<style scoped>
.outline {
  gap: 10px;
  padding: 0 14px 14px;
  font-size: 26px;
  line-height: 1.3;
  cursor: grab;
}
p {
  flex: none;
}
.words {
  flex: 0 1 auto;
  overflow: hidden;
}
.prompt {
  align-self: end;
  max-width: 100%;
  padding: 4px 12px;
  border-radius: 12px 12px 3px;
  background: var(--wash);
}
.answer {
  padding-left: 12px;
  border-left: 4px solid var(--accent);
}
.active,
.waiting {
  color: var(--accent);
}
.asking {
  color: var(--warn);
}
.failed {
  color: var(--bad);
}
</style>
