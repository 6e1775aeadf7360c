<script setup lang="ts">
import { computed, defineAsyncComponent, provide, useTemplateRef } from "vue"
import { BESIDE } from "@/chat/place"
import { offer } from "@/remote/offer"
import { go } from "@/route"
import StudioView from "./StudioView.vue"

const ChatPanel = defineAsyncComponent(() => import("@/chat/ChatPanel.vue"))

const { projectId } = defineProps<{ projectId: number }>()
const view = useTemplateRef("view")
const studio = computed(() => view.value?.studio)
provide(
  BESIDE,
  computed(() => (studio.value?.song.isLoaded ? studio.value : undefined)),
)
offer(() => {
  if (!studio.value?.song.isLoaded) return
  const { editor, player, kept, prefs } = studio.value
  return { project: editor.id, player, loop: kept.loop, prefs }
})
</script>

<template>
  <div class="studio" :class="{ beside: studio?.prefs.side }">
    <StudioView ref="view" :key="projectId" :project-id="projectId" />
    <ChatPanel
      v-show="studio?.song.isLoaded && studio.prefs.side === 'chat'"
      class="side"
      :data-pane="studio?.pane.value"
      :project-id="projectId"
      @moved="go(`/studio/${$event}`)"
    />
  </div>
</template>

<style scoped>
.studio {
  --headers: 232px;
  display: grid;
  grid-template: "top top" auto "main side" minmax(0, 1fr) "nav nav" auto / minmax(0, 1fr) var(--side, 0);
  height: 100%;
}
.studio :deep(.side[data-pane]) {
  grid-area: side;
  border-left: var(--edge);
}
@media (min-width: 761px) {
  .beside {
    --side: clamp(280px, 24vw, 400px);
  }
}
@media (max-width: 1100px) {
  .studio {
    --headers: 176px;
  }
}
@media (max-width: 760px) {
  .studio {
    --headers: 150px;
  }
  .studio :deep(.side[data-pane]) {
    grid-area: main;
    border: 0;
  }
  .studio :deep(.side[data-pane]:not([data-pane="side"])) {
    display: none;
  }
}
</style>
