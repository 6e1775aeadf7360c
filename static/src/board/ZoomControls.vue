<script setup lang="ts">
import { Maximize, Minus, Plus } from "@lucide/vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { useBoard } from "./board"
import { ZOOM_STEP } from "./steering"

const { camera, fitAll } = useBoard()
const { zoom, zoomBy } = camera
</script>

<template>
  <div class="row box">
    <IconButton :icon="Minus" :label="t('board.zoomOut')" keys="-" @click="zoomBy(1 / ZOOM_STEP)" />
    <button class="share" :title="`${t('board.actual')} (1)`" @click="zoomBy(1 / zoom)">
      {{ Math.round(100 * zoom) }}%
    </button>
    <IconButton :icon="Plus" :label="t('board.zoomIn')" keys="+" @click="zoomBy(ZOOM_STEP)" />
    <IconButton :icon="Maximize" :label="t('board.fit')" keys="0" @click="fitAll" />
  </div>
</template>

<style scoped>
.box {
  position: absolute;
  z-index: 1;
  bottom: 10px;
  left: 10px;
  gap: 0;
  padding: 2px;
}
.share {
  width: 48px;
}
</style>
