<script setup lang="ts">
import { computed } from "vue"
import { isOpen } from "@/chat/conversation"
import { t } from "@/i18n"
import { openMenu } from "@/ui/menu"
import { useBoard } from "./board"
import { KINDS, titleOf } from "./kinds"
import type { Content } from "./layout"
import { menuOf } from "./menus"

const { name, content } = defineProps<{ name: string; content: Content }>()
const emit = defineEmits<{ went: [] }>()
const board = useBoard()
const title = computed(() => titleOf(content, board))
const status = computed(() => (content.kind === "chat" ? board.chats.value.get(content.id)?.status : undefined))
const isCurrent = computed(() => board.current.value === name)
const more = (event: MouseEvent) => openMenu(event, menuOf(name, content, board))
</script>

<template>
  <li class="row" :class="{ closed: !board.isOpen(name) }" @contextmenu="more">
    <button class="grow name" :aria-current="isCurrent" @click="(board.add(content, name), emit('went'))">
      <i :style="{ color: `var(--${KINDS[content.kind].tone})` }" />
      <span class="clipped">{{ title }}</span>
      <span v-if="!board.isOpen(name)" class="unseen">{{ t("board.closed") }}</span>
    </button>
    <span v-if="isOpen(status) || status === 'failed'" class="badge">{{ t(`run.${status}`) }}</span>
    <button class="dim more" :aria-label="t('action.moreFor', { name: title })" aria-haspopup="menu" @click="more" />
  </li>
</template>

<style scoped>
li {
  gap: 0;
  height: 28px;
}
.name {
  flex: 1;
  justify-content: start;
  gap: 8px;
  padding: 0 6px;
}
.name[aria-current="true"] {
  background: var(--wash);
}
.more {
  width: 28px;
}
/* Not an icon, as there may be a thousand rows. */
.more::before {
  content: "⋯";
}
i {
  flex: none;
  width: 8px;
  height: 8px;
  border: 1px solid;
  border-radius: 2px;
  background: currentcolor;
}
.closed {
  color: var(--dim);
}
.closed i {
  background: none;
}
</style>
