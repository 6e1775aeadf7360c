<script setup lang="ts">
import { Check } from "@lucide/vue"
import { useTemplateRef, watch } from "vue"
import { menu, type MenuItem } from "./menu"

const dialog = useTemplateRef("dialog")

watch(
  menu,
  (open) => {
    const element = dialog.value
    if (!open || !element) return
    element.showModal()
    element.style.left = `${Math.max(4, Math.min(open.x, innerWidth - element.offsetWidth - 4))}px`
    element.style.top = `${Math.max(4, Math.min(open.y, innerHeight - element.offsetHeight - 4))}px`
  },
  { flush: "post" },
)

function choose(item: MenuItem) {
  dialog.value?.close()
  item.run()
}

function step(by: number) {
  const buttons = [...dialog.value!.querySelectorAll<HTMLElement>("button:enabled")]
  buttons.at((buttons.indexOf(document.activeElement as HTMLElement) + by) % buttons.length)?.focus()
}
</script>

<template>
  <dialog
    ref="dialog"
    @pointerdown.self="dialog?.close()"
    @contextmenu.prevent
    @keydown.down.prevent="step(1)"
    @keydown.up.prevent="step(-1)"
  >
    <div role="menu" class="column">
      <template v-for="(item, index) in menu?.items" :key="index">
        <button
          v-if="item"
          :role="item.checked === undefined ? 'menuitem' : 'menuitemcheckbox'"
          :aria-checked="item.checked"
          :disabled="item.disabled"
          @click="choose(item)"
        >
          <span class="mark" :style="{ background: item.color }"
            ><Check v-if="item.checked" :size="14" aria-hidden="true"
          /></span>
          <span class="grow clipped">{{ item.label }}</span>
          <kbd aria-hidden="true">{{ item.keys }}</kbd>
        </button>
        <hr v-else />
      </template>
    </div>
  </dialog>
</template>

<style scoped>
dialog {
  inset: auto;
  min-width: 180px;
  max-width: min(360px, 100% - 8px);
  margin: 0;
  padding: 0;
}
dialog::backdrop {
  background: none;
}
[role="menu"] {
  padding: 4px;
}
button {
  gap: 8px;
  padding-left: 6px;
  text-align: left;
}
kbd {
  margin-left: 12px;
}
.mark {
  display: grid;
  width: 14px;
  height: 14px;
  border-radius: 4px;
}
hr {
  margin: 4px;
  border: 0;
  border-top: var(--edge);
}
</style>
