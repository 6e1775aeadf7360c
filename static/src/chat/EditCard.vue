<script setup lang="ts">
import { Locate, Pause, Play, Undo2 } from "@lucide/vue"
import { computed, watch } from "vue"
import { api, data, newKey, type Schemas } from "@/api/client"
import { cued, deckOf, openDeck } from "@/audio/stage"
import { t } from "@/i18n"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { toast } from "@/ui/toasts"
import NoteSketch from "./NoteSketch.vue"
import { captionOf, useStudioBeside } from "./place"

const { project, change, sketches } = defineProps<{ project: number; change: number; sketches: Schemas["Sketch"][] }>()
const beside = useStudioBeside()
const studio = computed(() => (beside.value?.editor.id === project ? beside.value : undefined))
const deck = computed(() => studio.value ?? deckOf(project))
const self = Symbol()
const isHeard = computed(() => cued.value === self && !!deck.value?.player.isPlaying.value)
const [first] = sketches

watch(isHeard, (is) => !is && cued.value === self && (cued.value = undefined))

function play() {
  const { player, auditioned } = deck.value ?? openDeck(project)
  if (isHeard.value) return player.pause()
  ;[auditioned.value, cued.value] = [null, self]
  player.playFrom(first?.start ?? 0)
}

function show() {
  if (!studio.value) return go(`/studio/${project}`)
  const { choose, timeline, showNotes, prefs, pane } = studio.value
  if (first) choose(first.track_id)
  if (!first?.end) return ([prefs.panel, pane.value] = first ? ["rack", "panel"] : [prefs.panel, "tracks"])
  timeline.reveal(first.start)
  showNotes(first.start, first.end)
}

async function undo() {
  const params = { path: { id: project, number: change } }
  toast((await data(api.POST("/api/projects/{id}/changes/{number}/undo", { params, body: { key: newKey() } }))).answer)
}
</script>

<template>
  <figure>
    <figcaption class="row small">
      <span class="grow clipped">{{ first ? captionOf(first) : t("chat.structure") }}</span>
      <IconButton :icon="isHeard ? Pause : Play" :label="t(isHeard ? 'transport.pause' : 'card.play')" @click="play" />
      <IconButton :icon="Locate" :label="t('card.show')" @click="show" />
      <IconButton :icon="Undo2" :label="t('card.undo')" @click="undo" />
      <slot />
    </figcaption>
    <template v-for="(sketch, index) in sketches" :key="sketch.track_id">
      <p v-if="index" class="small clipped">{{ captionOf(sketch) }}</p>
      <NoteSketch
        v-if="sketch.added.length + sketch.removed.length"
        :sketch="sketch"
        :player="isHeard ? deck!.player : undefined"
        class="sketch"
      />
    </template>
  </figure>
</template>

<style scoped>
figure {
  padding: 2px 6px 2px 8px;
  border: var(--edge);
  border-radius: var(--radius);
}
figcaption {
  gap: 0;
}
.sketch {
  margin-bottom: 4px;
}
</style>
