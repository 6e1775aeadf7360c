<script setup lang="ts">
import { Check, Headphones, X } from "@lucide/vue"
import { ref, watch } from "vue"
import { api, data, insist, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import type { Studio } from "@/studio/studio"
import IconButton from "@/ui/IconButton.vue"
import NoteSketch from "./NoteSketch.vue"
import { describeBars } from "./place"

type Candidate = Schemas["CandidateOut"]

const { studio } = defineProps<{ studio: Studio }>()
const { editor, player, auditioned } = studio
const candidates = ref<Candidate[]>([])
const paramsOf = ({ id }: Candidate) => ({ path: { ...editor.params.path, candidate_id: id } })

async function load() {
  candidates.value = await insist(() => data(api.GET("/api/projects/{id}/candidates", { params: editor.params })))
  if (!candidates.value.some(({ id, conflict }) => id === auditioned.value && !conflict)) auditioned.value = null
}

/** While the song plays, only what is heard changes, so that alternatives can be compared in time. */
function hear({ id, sketches }: Candidate) {
  auditioned.value = auditioned.value === id ? null : id
  const starts = sketches.filter(({ end }) => end).map(({ start }) => start)
  if (auditioned.value && !player.isPlaying.value) player.playFrom(starts.length ? Math.min(...starts) : 0)
}

async function adopt(candidate: Candidate, track_ids?: number[]) {
  const params = paramsOf(candidate)
  await editor.request((key) =>
    data(api.POST("/api/projects/{id}/candidates/{candidate_id}/adopt", { params, body: { key, track_ids } })),
  )
  auditioned.value = null
}

const discard = (candidate: Candidate) =>
  data(api.DELETE("/api/projects/{id}/candidates/{candidate_id}", { params: paramsOf(candidate) }))

watch(
  [editor.news, editor.isOnline, () => candidates.value.length && editor.number],
  (_, __, onCleanup) => {
    const timer = setTimeout(load, 150)
    onCleanup(() => clearTimeout(timer))
  },
  { immediate: true },
)
</script>

<template>
  <ul v-if="candidates.length" class="plain candidates" :aria-label="t('candidate.all')">
    <li v-for="candidate in candidates" :key="candidate.id" :class="{ heard: auditioned === candidate.id }">
      <div class="row">
        <h3 class="grow clipped" :title="candidate.prompt">{{ candidate.name }}</h3>
        <span v-if="candidate.adopted" class="dim small">{{ t("candidate.adopted") }}</span>
        <template v-else-if="!candidate.conflict">
          <IconButton
            :icon="Headphones"
            :label="t('candidate.hear')"
            :pressed="auditioned === candidate.id"
            @click="hear(candidate)"
          />
          <button class="filled" @click="adopt(candidate)">{{ t("candidate.adopt") }}</button>
        </template>
        <IconButton :icon="X" :label="t('candidate.discard')" @click="discard(candidate)" />
      </div>
      <template v-if="!candidate.adopted">
        <p v-if="candidate.conflict" class="bad small">{{ inOwnLanguage(candidate.conflict) }}</p>
        <p v-if="candidate.changes_head" class="dim small">{{ t("candidate.head") }}</p>
        <div v-for="sketch in candidate.sketches" :key="sketch.track_id">
          <div class="row dim small">
            <span class="grow clipped">
              {{ sketch.name }} · {{ sketch.end ? describeBars(sketch.bars) : t("candidate.mix") }}
            </span>
            <IconButton
              v-if="candidate.sketches.length > 1 && candidate.free_track_ids.includes(sketch.track_id)"
              :icon="Check"
              :label="t('candidate.adoptTrack', { name: sketch.name })"
              @click="adopt(candidate, [sketch.track_id])"
            />
          </div>
          <NoteSketch v-if="sketch.end" :sketch="sketch" />
        </div>
      </template>
    </li>
  </ul>
</template>

<style scoped>
.candidates {
  flex: none;
  max-height: 45%;
  overflow-y: auto;
  border-top: var(--edge);
}
li {
  padding: 4px 8px 8px 12px;
  border-bottom: var(--edge);
}
.heard {
  background: var(--wash);
}
</style>
