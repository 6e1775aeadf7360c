<script setup lang="ts">
import { X } from "@lucide/vue"
import { onMounted, useTemplateRef } from "vue"
import { t } from "@/i18n"
import IconButton from "./IconButton.vue"

const { width = 480 } = defineProps<{ title: string; width?: number }>()
const dialog = useTemplateRef("dialog")
onMounted(() => dialog.value!.showModal())
</script>

<template>
  <dialog ref="dialog" :aria-label="title" :style="{ width: `min(${width}px, 94vw)` }">
    <h1>{{ title }}</h1>
    <div class="stack"><slot /></div>
    <IconButton :icon="X" :label="t('action.close')" class="close" @click="dialog?.close()" />
  </dialog>
</template>

<style scoped>
h1 {
  margin: 0 30px 12px 0;
  font-size: 16px;
  overflow-wrap: anywhere;
}
.close {
  position: absolute;
  top: 14px;
  right: 12px;
}
</style>
