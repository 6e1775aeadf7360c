<script setup lang="ts">
import { t } from "@/i18n"
import type { Editor } from "@/song/editor"
import { MASTER, type Track } from "@/song/types"

defineProps<{ track: Track; editor: Editor }>()
const SWITCHES = ["mute", "solo"] as const
</script>

<template>
  <button
    v-for="name in SWITCHES.slice(0, track.id === MASTER ? 1 : 2)"
    :key="name"
    :class="name"
    :aria-label="t(`track.${name}`)"
    :title="t(`track.${name}`)"
    :aria-pressed="track[name]"
    @click="editor.edit({ op: 'update_track', track_id: track.id, [name]: !track[name] })"
  >
    {{ name[0].toUpperCase() }}
  </button>
</template>

<style scoped>
button {
  width: 24px;
  height: 24px;
  padding: 0;
  color: var(--dim);
  font-size: 11px;
  font-weight: 700;
}
button.mute[aria-pressed="true"] {
  background: var(--warn);
  color: var(--back);
}
button.solo[aria-pressed="true"] {
  background: var(--accent);
  color: var(--on-accent);
}
</style>
