<script setup lang="ts">
import { X } from "@lucide/vue"
import { useTemplateRef, watch } from "vue"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import IconButton from "./IconButton.vue"
import { toasts } from "./toasts"

const list = useTemplateRef("list")
// Of dialogs and popovers, the one that was shown last lies on top.
watch([list, () => [...toasts.keys()]], () => (list.value?.hidePopover(), list.value?.showPopover()))
</script>

<template>
  <div ref="list" popover="manual" class="toasts" role="status">
    <div v-for="[text, { isError }] in toasts" :key="text" class="row" :class="{ error: isError }">
      <span class="grow">{{ inOwnLanguage(text) }}</span>
      <IconButton :icon="X" :label="t('action.close')" @click="toasts.delete(text)" />
    </div>
  </div>
</template>

<style scoped>
.toasts {
  inset: auto;
  padding: 0;
  overflow: visible;
  border: 0;
  background: none;
  color: inherit;
  position: fixed;
  bottom: 56px;
  left: 50%;
  display: grid;
  gap: 6px;
  width: max-content;
  max-width: min(560px, 100% - 24px);
  transform: translateX(-50%);
}
.row {
  padding: 6px 6px 6px 12px;
  border: 1px solid var(--strong);
  border-radius: 8px;
  background: var(--raised);
  box-shadow: var(--shadow);
  overflow-wrap: anywhere;
}
.error {
  border-color: var(--bad);
}
</style>
