<script setup lang="ts">
import { VueFlow, type NodeDragEvent } from "@vue-flow/core"
import "@vue-flow/core/dist/style.css"
import { computed, useTemplateRef, watch } from "vue"
import { t } from "@/i18n"
import BlockFrame from "./BlockFrame.vue"
import { candidateKey, useBoard } from "./board"
import BoardMap from "./BoardMap.vue"
import { FARTHEST, NEAREST } from "./camera"
import { lighten } from "./lightening"
import { useArrived, useInSight, useNearby } from "./nearby"
import { movesTheBoard, onKey, onWheel, placeOf } from "./steering"
import ZoomControls from "./ZoomControls.vue"

const { isReady } = defineProps<{ isReady: boolean }>()
const board = useBoard()
const { camera, layout, open } = board
const root = useTemplateRef("root")
const nearby = useNearby(board, () => isReady)
const arrived = useArrived(board, () => isReady)
const inSight = useInSight(board)
const nodes = computed(() =>
  arrived.value.map(({ key, x, y, z }) => ({
    id: key,
    type: "block",
    position: { x, y },
    zIndex: z,
    dragHandle: ".grip",
  })),
)
const unlaid = computed(() =>
  (board.candidates.value ?? []).filter(
    ({ id, adopted, conflict, rival }) => !adopted && !conflict && !rival && !board.isOpen(candidateKey(id)),
  ),
)

function dropped({ nodes }: NodeDragEvent) {
  for (const { id, position } of nodes)
    layout.change(layout.blocks.get(id)!, { x: Math.round(position.x), y: Math.round(position.y), z: board.top() })
}

function onDoubleClick(event: MouseEvent) {
  if ((event.target as Element).matches(".vue-flow__pane"))
    board.add({ kind: "note", text: "" }, undefined, placeOf(event, camera))
}

camera.flow.onInit(() => camera.flow.d3Zoom.value!.filter(movesTheBoard))
watch([camera.isMoving, camera.detail], ([isMoving]) => lighten(camera.flow.viewportRef.value!, isMoving), {
  flush: "post",
})
</script>

<template>
  <main
    ref="root"
    class="canvas"
    tabindex="0"
    :aria-label="t('board.canvas')"
    aria-describedby="board-keys"
    :data-detail="camera.detail.value"
    @wheel.capture="onWheel($event, board)"
    @keydown="onKey($event, board)"
    @dblclick="onDoubleClick"
  >
    <button v-if="isReady && unlaid.length" class="primary offer" @click="(board.layOut(unlaid), root!.focus())">
      {{ t("board.layOut", { count: unlaid.length }) }}
    </button>
    <ZoomControls />
    <VueFlow
      :nodes="nodes"
      :min-zoom="FARTHEST"
      :max-zoom="NEAREST"
      :nodes-connectable="false"
      :nodes-focusable="false"
      :delete-key-code="null"
      :pan-activation-key-code="null"
      :zoom-activation-key-code="null"
      disable-keyboard-a11y
      @node-drag-stop="dropped"
      @selection-drag-stop="dropped"
    >
      <template #node-block="{ id }">
        <BlockFrame
          v-if="layout.blocks.has(id)"
          :block="layout.blocks.get(id)!"
          :nearby="nearby"
          :in-sight="inSight"
          @closed="root!.focus()"
        />
      </template>
    </VueFlow>
    <BoardMap v-if="isReady" />
    <p v-if="isReady && !open.length" class="empty hint">{{ t("board.empty") }}</p>
    <p id="board-keys" class="box dim small keys">{{ t("board.keys") }}</p>
  </main>
</template>

<style scoped>
.canvas {
  position: relative;
  background: var(--sunken);
  contain: strict;
}
[data-theme="light"] .canvas {
  background: var(--raised);
}
/* Not "hidden", which the browser would scroll to show a focused block. */
.vue-flow {
  overflow: clip;
}
/* A layer of its own makes panning cheap, but would keep text blurred after a zoom. */
.canvas :deep([data-moving] .vue-flow__transformationpane) {
  will-change: transform;
}
/* Inside this clip, Chromium keeps a block's paint as the view moves. */
.canvas :deep([data-moving] .vue-flow__node) {
  clip: rect(auto, auto, auto, auto);
}
/* Unpainted, it still keeps its place in the tab order and how far it is scrolled. */
.canvas :deep([data-unseen]:not(.dragging, .selected)) {
  clip: rect(0, 0, 0, 0);
}
/* The perspective changes nothing that shows. With it, Chromium paints a block's parts whole, and keeps them. */
.canvas :deep([data-moving] .block > *) {
  perspective: 1px;
}
/* What can scroll is a layer of its own, painted far beyond its edges. So nothing scrolls while the board moves. */
.canvas :deep(:is([role="log"], .padded)) {
  scrollbar-gutter: stable;
}
.canvas :deep([data-moving] :is([role="log"], .padded)) {
  overflow-y: hidden;
}
.canvas :deep(.blocks > *) {
  contain-intrinsic-height: auto none;
}
.canvas :deep([data-moving] [data-scrolled-away]) {
  content-visibility: hidden;
}
/* Each clip is work for the compositor in each frame, and icons need none. */
.canvas :deep(.lucide) {
  overflow: visible;
}
/* While the board moves, nothing under the pointer lights up and has to be painted again. */
.canvas :deep([data-moving] > .vue-flow__pane::after) {
  content: "";
  position: absolute;
  z-index: 2;
  inset: 0;
}
.canvas :deep(:is(.vue-flow__selection, .vue-flow__nodesselection-rect)) {
  border: 1px dashed var(--accent);
  background: var(--wash);
}
.offer,
.keys {
  position: absolute;
  z-index: 1;
  left: 50%;
  translate: -50%;
  box-shadow: var(--shadow);
}
.offer {
  top: 10px;
}
.keys {
  bottom: 54px;
}
.canvas:not(:focus-visible) > .keys {
  display: none;
}
.hint {
  position: absolute;
  inset: 0;
  pointer-events: none;
}
</style>
