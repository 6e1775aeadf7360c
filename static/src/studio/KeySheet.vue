<script setup lang="ts">
import { X } from "@lucide/vue"
import { onMounted, useTemplateRef } from "vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { COMMANDS } from "./commands"

const dialog = useTemplateRef("dialog")
onMounted(() => dialog.value!.showModal())
</script>

<template>
  <dialog ref="dialog" :aria-label="t('command.help')">
    <div class="row">
      <h1 class="grow">{{ t("command.help") }}</h1>
      <IconButton :icon="X" :label="t('action.close')" @click="dialog?.close()" />
    </div>
    <ul class="plain">
      <li v-for="({ keys }, name) in COMMANDS" :key="name" class="row">
        <span class="grow">{{ t(`command.${name}`) }}</span>
        <kbd>{{ keys[0] }}</kbd>
      </li>
    </ul>
    <ul class="dim">
      <li v-for="n in 8" :key="n">{{ t(`tip.${n}`) }}</li>
    </ul>
  </dialog>
</template>

<style scoped>
dialog {
  width: min(900px, 94vw);
}
ul {
  margin-top: 12px;
  padding-left: 16px;
  columns: 250px;
  column-gap: 28px;
}
li {
  padding: 2px 0;
  break-inside: avoid;
}
kbd {
  padding: 0 6px;
  border-radius: 4px;
  background: var(--raised);
  color: var(--text);
}
</style>
