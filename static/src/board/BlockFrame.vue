<script setup lang="ts">
import { Ellipsis, X } from "@lucide/vue"
import { computed, nextTick, ref, useTemplateRef, watch, watchPostEffect } from "vue"
import { isOpen } from "@/chat/conversation"
import { t } from "@/i18n"
import { clamp, drag } from "@/ui/drag"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import BlockBody from "./BlockBody.vue"
import BlockOutline from "./BlockOutline.vue"
import { useBoard } from "./board"
import { KINDS, titleOf } from "./kinds"
import type { Block } from "./layout"
import { menuOf } from "./menus"
import { overlaps } from "./placing"
import { ARROWS } from "./steering"

const STEP = 20
/** In full, these are headed by their kind. */
const SAY_THEIR_TITLE = ["note", "reply", "words", "edit"]

const { block, nearby, inSight } = defineProps<{ block: Block; nearby: Set<string>; inSight: Set<string> }>()
const emit = defineEmits<{ closed: [] }>()
const board = useBoard()
const { camera, layout } = board
const frame = useTemplateRef("frame")
const title = computed(() => titleOf(block.content, board))
const status = computed(() => block.content.kind === "chat" && board.chats.value.get(block.content.id)?.status)
const isFull = computed(() => nearby.has(block.key) && camera.detail.value !== "far")
/** Once built, the body is kept, and with it its messages and how far they are scrolled. */
const isBuilt = ref(false)
const more = (event: MouseEvent) => openMenu(event, menuOf(block.key, block.content, board))
const close = () => (emit("closed"), board.close(block))
const resize = (width: number, height: number) =>
  layout.change(block, {
    width: Math.round(clamp(width, 200, 4000)),
    height: Math.round(clamp(height, 110, 4000)),
  })

watchPostEffect(() => frame.value?.parentElement!.toggleAttribute("data-unseen", !inSight.has(block.key)))
watch(isFull, (is) => (isBuilt.value ||= is), { immediate: true })
watch(
  () => board.summoned.value === block.key,
  (isSummoned) => isSummoned && enter(),
  { immediate: true },
)

/** A new block is hidden until it has been measured, and a chat's message box comes after its first request. */
async function enter() {
  await nextTick()
  const writes = ["chat", "note", "brief"].includes(block.content.kind)
  for (let tries = 0; tries < 120 && frame.value && board.summoned.value === block.key; tries++) {
    const target = frame.value.querySelector<HTMLElement>(writes ? ".foot textarea, textarea.own" : ".body button")
    if (!frame.value.contains(document.activeElement)) frame.value.focus()
    target?.focus()
    if (document.activeElement === target || (!writes && document.activeElement === frame.value)) break
    await new Promise(requestAnimationFrame)
  }
  if (board.summoned.value === block.key) board.summoned.value = ""
}

function onFocus({ target }: FocusEvent) {
  if (board.summoned.value !== block.key) board.summoned.value = ""
  board.current.value = block.key
  const isByKeyboard = target === frame.value && frame.value!.matches(":focus-visible")
  if (isByKeyboard || !overlaps(block, camera.seen())) camera.reveal(block)
}

function onKey(event: KeyboardEvent) {
  const [dx, dy] = (ARROWS[event.key] ?? []).map((way) => way * STEP)
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return
  if (event.key === "Escape" && !(event.target as Element).closest("dialog"))
    (event.target === frame.value ? frame.value!.closest("main") : frame.value)!.focus()
  else if (event.target !== frame.value) return
  else if (event.key === "Enter") board.goTo(block)
  else if (event.key === "Delete" || event.key === "Backspace") close()
  else if (dx === undefined) return
  else if (event.shiftKey) resize(block.width + dx, block.height + dy)
  else {
    layout.change(block, { x: block.x + dx, y: block.y + dy })
    camera.reveal(block)
  }
  event.preventDefault()
  event.stopPropagation()
}

function startResizing(press: PointerEvent) {
  const { width, height } = block
  drag(press, (dx, dy) => resize(width + dx / camera.zoom.value, height + dy / camera.zoom.value))
}
</script>

<template>
  <div
    ref="frame"
    class="column block"
    :class="[block.content.kind, { outlined: !isFull }]"
    :style="{
      width: `${block.width}px`,
      height: `${block.height}px`,
      '--tone': `var(--${KINDS[block.content.kind].tone})`,
    }"
    role="group"
    tabindex="0"
    :aria-label="title"
    @focusin="onFocus"
    @keydown="onKey"
  >
    <div class="row grip" @contextmenu="more" @dblclick="board.goTo(block)">
      <component :is="KINDS[block.content.kind].icon" v-if="isFull" :size="14" class="icon" aria-hidden="true" />
      <h2 class="grow clipped">
        {{ isFull && SAY_THEIR_TITLE.includes(block.content.kind) ? t(`board.${block.content.kind}`) : title }}
      </h2>
      <template v-if="isFull">
        <span v-if="isOpen(status || '')" class="badge">{{ t(`run.${status}`) }}</span>
        <IconButton
          :icon="Ellipsis"
          :label="t('action.moreFor', { name: title })"
          class="nodrag dim"
          aria-haspopup="menu"
          @click="more"
        />
        <IconButton :icon="X" :label="t('action.close')" class="nodrag dim" @click="close" />
      </template>
    </div>
    <BlockOutline v-if="!isFull" :content="block.content" @dblclick="board.goTo(block)" />
    <div v-if="isBuilt" class="column grow body" :inert="!isFull"><BlockBody :block="block" :is-full="isFull" /></div>
    <div v-if="isFull" class="corner" @pointerdown.prevent="startResizing" />
  </div>
</template>

<style scoped>
.block {
  border: var(--edge);
  border-top: 3px solid var(--tone);
  border-radius: 10px;
  background: var(--panel);
  cursor: auto;
  contain: strict;
}
.block:focus-within,
.selected > .block {
  border-color: var(--tone);
}
.note {
  background: color-mix(in srgb, var(--warn) 10%, var(--panel));
}
.grip {
  flex: none;
  gap: 0;
  height: 32px;
  padding: 0 2px 0 10px;
  cursor: grab;
}
.icon {
  flex: none;
  margin-right: 6px;
  color: var(--tone);
}
.body {
  user-select: text;
  contain: strict;
}
/* A pinch is the board's, wherever it begins. */
.body,
.body :deep(*) {
  touch-action: pan-y;
}
.outlined > .body {
  position: absolute;
  inset: 32px 0 0;
  content-visibility: hidden;
}
.outlined > .grip {
  height: 52px;
  padding: 0 14px;
}
.outlined h2 {
  font-size: 30px;
}
.corner {
  position: absolute;
  right: 0;
  bottom: 0;
  width: 14px;
  height: 14px;
  background: linear-gradient(135deg, #0000 55%, var(--strong) 55%);
  cursor: nwse-resize;
  touch-action: none;
}
</style>
