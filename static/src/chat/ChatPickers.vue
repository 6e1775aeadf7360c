<script setup lang="ts">
import { computed } from "vue"
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import { openMenu } from "@/ui/menu"
import { thinkingChoices } from "./words"

/** Menus and not selects, for which Chromium lays the page out again in each frame of the Board's panning. */
const { offer, chosen } = defineProps<{ offer: Schemas["Offer"]; chosen: Schemas["ChatOptions"] }>()
const emit = defineEmits<{ pick: [change: Schemas["ChatOptions"]] }>()

function picker(option: keyof typeof chosen, word: string, usual: unknown, choices: [unknown, string][]) {
  const items = choices.map(([value, label]) => ({
    label,
    checked: value === (chosen[option] ?? usual),
    run: () => emit("pick", { [option]: value }),
  }))
  return { name: t(word), items, label: (items.find(({ checked }) => checked) ?? items[0]).label }
}

const modeChoices = () => ["agent", "plan", "chat"].map((name): [string, string] => [name, t(`mode.${name}`)])
const modelChoices = () => offer.models.map(({ id, name }): [unknown, string] => [id, name])
const pickers = computed(() => [
  picker("mode", "chat.mode", "agent", modeChoices()),
  picker("model_id", "chat.model", offer.usual, modelChoices()),
  picker("thinking", "chat.level", offer.thinking, thinkingChoices()),
])
</script>

<template>
  <button
    v-for="{ name, label, items } in pickers"
    :key="name"
    :aria-label="`${name}: ${label}`"
    :title="name"
    aria-haspopup="menu"
    @click="openMenu($event, items)"
  >
    <span class="clipped">{{ label }}</span>
  </button>
</template>

<style scoped>
button {
  gap: 5px;
  max-width: 150px;
  height: 24px;
  padding: 0 6px;
}
button::after {
  content: "";
  border: 4px solid transparent;
  border-top-color: currentcolor;
  border-bottom: 0;
}
</style>
