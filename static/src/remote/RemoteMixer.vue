<script setup lang="ts">
import { ref } from "vue"
import { newKey } from "@/api/client"
import { t } from "@/i18n"
import type { Editor } from "@/song/editor"
import type { Track } from "@/song/types"
import MuteSolo from "@/studio/mixer/MuteSolo.vue"
import { trackName } from "@/studio/trackActions"

const { editor } = defineProps<{ editor: Editor }>()
/** The fader under a finger. Its whole move is one undo step. */
const held = ref<{ id: number; gain: number; group: string }>()
const gainOf = (track: Track) => (held.value?.id === track.id ? held.value.gain : track.gain)
let sent: Promise<unknown>

function slide({ id }: Track, { target }: Event) {
  const gain = (target as HTMLInputElement).valueAsNumber
  held.value = { id, gain, group: held.value?.id === id ? held.value.group : newKey() }
  sent = editor.adjust(held.value.group, { op: "update_track", track_id: id, gain })
}

async function release() {
  const last = held.value
  await sent
  if (held.value === last) held.value = undefined
}
</script>

<template>
  <div class="stack">
    <div
      v-for="track in editor.song.tracks"
      :key="track.id"
      class="box row strip"
      role="group"
      :aria-label="trackName(track)"
      :style="{ borderLeftColor: track.color }"
    >
      <div class="column grow">
        <p class="row">
          <span class="grow clipped">{{ trackName(track) }}</span>
          <span class="dim">{{ gainOf(track).toFixed(1) }} dB</span>
        </p>
        <input
          type="range"
          min="-60"
          max="12"
          step="0.5"
          :value="gainOf(track)"
          :aria-label="t('remote.volumeOf', { name: trackName(track) })"
          @input="slide(track, $event)"
          @change="release"
        />
      </div>
      <MuteSolo :track="track" :editor="editor" />
    </div>
  </div>
</template>

<style scoped>
.strip {
  gap: 8px;
  padding-block: 6px 0;
  border-left-width: 4px;
}
.strip :deep(button[aria-pressed="false"]) {
  background: var(--raised);
}
.strip :deep(button) {
  width: 48px;
  height: 48px;
  margin-bottom: 6px;
  font-size: 14px;
}
</style>
