<script setup lang="ts">
import { Check, Headphones, Pause, Play, Trash2, X } from "@lucide/vue"
import { computed } from "vue"
import { api, data } from "@/api/client"
import { cued, deckOf, openDeck, type Deck } from "@/audio/stage"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import type { Editor } from "@/song/editor"
import IconButton from "@/ui/IconButton.vue"
import type { Candidate } from "./candidates"
import NoteSketch from "./NoteSketch.vue"
import { captionOf } from "./place"

/** Away from a Studio it has a play button of its own, and its name is left to whatever frames it. */
const props = defineProps<{ candidate: Candidate; editor: Editor; studio?: Deck }>()
const deck = computed(() => props.studio ?? deckOf(props.editor.id))
const isHeard = computed(() => deck.value?.auditioned.value?.id === props.candidate.id)
const isPlaying = computed(() => isHeard.value && deck.value!.player.isPlaying.value)
const params = () => ({ path: { id: props.editor.id, candidate_id: props.candidate.id } })

function play() {
  const { player, auditioned } = deck.value ?? openDeck(props.editor.id)
  const starts = props.candidate.sketches.filter(({ end }) => end).map(({ start }) => start)
  if (isPlaying.value) return player.pause()
  ;[auditioned.value, cued.value] = [props.candidate, undefined]
  player.playFrom(starts.length ? Math.min(...starts) : 0)
}

/** While the song plays, only what is heard changes, so that alternatives can be compared in time. */
function hear() {
  if (isHeard.value) deck.value!.auditioned.value = null
  else if (deck.value?.player.isPlaying.value) deck.value.auditioned.value = props.candidate
  else play()
}

async function adopt(track_ids?: number[]) {
  const choice = track_ids ? { track_ids } : { rival: props.candidate.rival?.id }
  await props.editor.request((key) =>
    data(
      api.POST("/api/projects/{id}/candidates/{candidate_id}/adopt", { params: params(), body: { key, ...choice } }),
    ),
  )
  if (deck.value) deck.value.auditioned.value = null
}

const discard = () => data(api.DELETE("/api/projects/{id}/candidates/{candidate_id}", { params: params() }))
</script>

<template>
  <div class="candidate" :class="{ heard: isHeard }">
    <div class="row">
      <h3 v-if="studio" class="grow clipped" :title="candidate.prompt">{{ candidate.name }}</h3>
      <span v-if="candidate.adopted" class="dim small">{{ t("candidate.adopted") }}</span>
      <template v-else-if="!candidate.conflict">
        <IconButton
          v-if="!studio"
          :icon="isPlaying ? Pause : Play"
          :label="t(isPlaying ? 'transport.pause' : 'card.play')"
          @click="play"
        />
        <IconButton :icon="Headphones" :label="t('candidate.hear')" :pressed="isHeard" @click="hear" />
        <button class="filled" @click="adopt()">{{ t("candidate.adopt") }}</button>
      </template>
      <IconButton :icon="studio ? X : Trash2" :label="t('candidate.discard')" class="last" @click="discard" />
    </div>
    <template v-if="!candidate.adopted || !studio">
      <p v-if="candidate.conflict && !candidate.adopted" class="bad small">{{ inOwnLanguage(candidate.conflict) }}</p>
      <p v-if="candidate.rival" class="dim small">{{ t("candidate.instead", candidate.rival) }}</p>
      <p v-if="candidate.changes_head" class="dim small">{{ t("candidate.head") }}</p>
      <div v-for="sketch in candidate.sketches" :key="sketch.track_id">
        <div class="row dim small">
          <span class="grow clipped">{{ captionOf(sketch) }}</span>
          <IconButton
            v-if="candidate.sketches.length > 1 && candidate.free_track_ids.includes(sketch.track_id)"
            :icon="Check"
            :label="t('candidate.adoptTrack', { name: sketch.name })"
            @click="adopt([sketch.track_id])"
          />
        </div>
        <NoteSketch v-if="sketch.end" :sketch="sketch" :player="isPlaying ? deck!.player : undefined" />
      </div>
    </template>
  </div>
</template>

<style scoped>
.candidate {
  padding: 4px 8px 8px 12px;
}
.heard {
  background: var(--wash);
}
.last {
  margin-left: auto;
}
</style>
