<script setup lang="ts">
import { onUnmounted, provide, ref, watch } from "vue"
import { slowTurns } from "@/chat/turns"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import PageLink from "@/ui/PageLink.vue"
import { BOARD, openBoard } from "./board"
import BoardBar from "./BoardBar.vue"
import BoardCanvas from "./BoardCanvas.vue"
import BoardRail from "./BoardRail.vue"

const { projectId } = defineProps<{ projectId: number }>()
const board = openBoard(projectId)
const { layout, camera, editor } = board
const [failure, isReady] = [ref(""), ref(false)]
const isNarrow = () => matchMedia("(max-width: 760px)").matches
const showsRail = ref(!isNarrow())
provide(BOARD, board)

Promise.all([board.load(), new Promise(camera.flow.onInit)]).then(
  ([view]) => {
    if (view) camera.lookAt(view)
    else board.furnish()
    isReady.value = true
  },
  (error: Error) => (failure.value = error.message),
)
watch(camera.isMoving, (isMoving) => isReady.value && !isMoving && layout.look(camera.view()))
watch(camera.isMoving, slowTurns)
addEventListener("pagehide", layout.saveLast)
onUnmounted(() => {
  removeEventListener("pagehide", layout.saveLast)
  slowTurns(false)
  layout.save()
  editor.close()
})
</script>

<template>
  <main v-if="failure" class="empty board">
    <p>{{ inOwnLanguage(failure) }}</p>
    <PageLink to="/projects">{{ t("projects.all") }}</PageLink>
  </main>
  <div v-else class="column board">
    <BoardBar v-model:shows-rail="showsRail" />
    <div class="grow parts">
      <BoardRail v-if="showsRail" @went="showsRail = !isNarrow()" />
      <BoardCanvas :is-ready="isReady" class="grow" />
    </div>
  </div>
</template>

<style scoped>
.board {
  height: 100%;
}
.parts {
  position: relative;
  display: flex;
}
</style>
