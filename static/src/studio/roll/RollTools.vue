<script setup lang="ts">
import { Eraser, Ghost, MousePointer2, Music, Paintbrush, Pencil, SlidersHorizontal } from "@lucide/vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { commandItems } from "../commands"
import GridPicker from "../GridPicker.vue"
import { useStudio, type Tool } from "../studio"

const studio = useStudio()
const { prefs } = studio
const TOOLS = { draw: Pencil, select: MousePointer2, paint: Paintbrush, erase: Eraser }
const FEEL = [
  ["strength", 0, 100],
  ["swing", 50, 75],
] as const
</script>

<template>
  <IconButton
    v-for="(icon, tool, index) in TOOLS"
    :key="tool"
    :icon="icon"
    :label="t(`command.${tool}`)"
    :keys="`${index + 1}`"
    :pressed="prefs.tool === tool"
    @click="prefs.tool = tool as Tool"
  />
  <span class="divider" />
  <GridPicker v-model="prefs.noteGrid" />
  <button
    v-for="(item, index) in commandItems(studio, 'quantize', 'humanize', 'legato')"
    :key="item.label"
    :class="{ roomy: index }"
    :title="item.keys"
    :disabled="item.disabled"
    @click="item.run"
  >
    {{ item.label }}
  </button>
  <IconButton :icon="SlidersHorizontal" :label="t('roll.feel')" popovertarget="feel" />
  <div id="feel" popover>
    <label v-for="[name, low, high] in FEEL" :key="name" class="row">
      <span class="grow">{{ t(`roll.${name}`) }}</span>
      <input v-model.number="prefs[name]" type="range" :min="low" :max="high" />
      <output>{{ prefs[name] }}%</output>
    </label>
  </div>
  <IconButton :icon="Ghost" :label="t('roll.ghosts')" :pressed="prefs.ghosts" @click="prefs.ghosts = !prefs.ghosts" />
  <IconButton :icon="Music" :label="t('roll.scale')" :pressed="prefs.scale" @click="prefs.scale = !prefs.scale" />
</template>

<style scoped>
#feel {
  width: 290px;
  margin: auto;
  padding: 10px 12px;
  border: var(--edge);
  border-radius: 10px;
  background: var(--panel);
  color: inherit;
  box-shadow: var(--shadow);
}
@supports (position-area: bottom) {
  #feel {
    margin: 4px;
    position-area: bottom span-left;
    position-try-fallbacks: flip-inline;
  }
}
input {
  padding: 0;
  border: 0;
  accent-color: var(--accent);
}
output {
  width: 40px;
  text-align: right;
}
@container (max-width: 860px) {
  .roomy {
    display: none;
  }
}
@container (max-width: 420px) {
  .divider {
    display: none;
  }
}
</style>
