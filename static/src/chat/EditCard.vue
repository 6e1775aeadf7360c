<script setup lang="ts">
import { Locate, Play, Undo2 } from "@lucide/vue"
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import type { Studio } from "@/studio/studio"
import IconButton from "@/ui/IconButton.vue"
import NoteSketch from "./NoteSketch.vue"
import { describeBars, playFrom } from "./place"

const { studio, sketches } = defineProps<{ studio: Studio; step: number; sketches: Schemas["Sketch"][] }>()

function show({ track_id, start, end }: Schemas["Sketch"]) {
  studio.choose(track_id)
  studio.timeline.reveal(start)
  studio.showNotes(start, end)
}
</script>

<template>
  <figure v-for="sketch in sketches" :key="sketch.track_id">
    <figcaption class="row small">
      <span class="grow clipped">{{ sketch.name }} · {{ describeBars(studio, sketch) }}</span>
      <IconButton :icon="Play" :label="t('card.play')" @click="playFrom(studio, sketch.start)" />
      <IconButton :icon="Locate" :label="t('card.show')" @click="show(sketch)" />
      <IconButton :icon="Undo2" :label="t('card.undo')" @click="studio.editor.undo(step)" />
    </figcaption>
    <NoteSketch :sketch="sketch" />
  </figure>
</template>

<style scoped>
figure {
  padding: 2px 6px 6px 8px;
  border: var(--edge);
  border-radius: var(--radius);
}
figcaption {
  gap: 0;
}
</style>
