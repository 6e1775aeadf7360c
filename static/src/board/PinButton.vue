<script setup lang="ts">
import { Pin } from "@lucide/vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { chatKey, useBoard } from "./board"
import { sizeOf } from "./kinds"
import type { Content } from "./layout"

const LONGEST = 100_000

const { name, content, chat } = defineProps<{ name: string; content: Content; chat: number }>()
const { lay, placeFor, isOpen, layout, camera } = useBoard()

function toggle() {
  if (isOpen(name)) return layout.put(name)
  const copy = "text" in content ? { ...content, text: [...content.text].slice(0, LONGEST).join("") } : content
  camera.reveal(lay(name, copy, () => placeFor(sizeOf(copy), chatKey(chat)), chat))
}
</script>

<template>
  <IconButton :icon="Pin" :label="t('board.pin')" :pressed="isOpen(name)" @click="toggle" />
</template>
