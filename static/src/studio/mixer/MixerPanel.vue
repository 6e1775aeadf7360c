<script setup lang="ts">
import { Plus } from "@lucide/vue"
import { t } from "@/i18n"
import { MASTER } from "@/song/types"
import { useStudio } from "../studio"
import { addTrack } from "../trackActions"
import MixerStrip from "./MixerStrip.vue"

const studio = useStudio()
</script>

<template>
  <div class="mixer">
    <div>
      <template v-for="track in studio.song.tracks" :key="track.id">
        <button v-if="track.id === MASTER" class="add dim" @click="addTrack(studio, 'bus')">
          <Plus :size="14" />{{ t("track.addBus") }}
        </button>
        <MixerStrip :track="track" :class="{ master: track.id === MASTER }" />
      </template>
    </div>
  </div>
</template>

<style scoped>
.mixer {
  overflow: auto;
}
.mixer > div {
  display: flex;
  width: max-content;
  min-width: 100%;
  min-height: 100%;
}
.add {
  margin: 8px auto auto 6px;
}
.master {
  position: sticky;
  right: 0;
  border-left: 1px solid var(--strong);
}
</style>
