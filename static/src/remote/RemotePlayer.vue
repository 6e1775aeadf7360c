<script setup lang="ts">
import { computed, ref, watch } from "vue"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import CoverArt from "@/music/CoverArt.vue"
import type { Control, State } from "@/music/player"
import PlayerButtons from "@/music/PlayerButtons.vue"
import SeekBar from "@/music/SeekBar.vue"
import SongList from "@/music/SongList.vue"
import { artistsOf, describe, known } from "@/music/songs"
import VolumeBar from "@/music/VolumeBar.vue"
import SearchBox from "@/ui/SearchBox.vue"

const { state } = defineProps<{ state: State; control: Control }>()
const search = ref("")
const choice = computed(() => ({ search: search.value }))
const song = computed(() => known.get(state.song!))
watch(
  () => state.song,
  (id) => id && describe([id]),
  { immediate: true },
)
</script>

<template>
  <div class="column player">
    <div v-if="song" class="row now">
      <CoverArt :song="song" size="medium" class="art" />
      <div class="grow">
        <h1 class="clipped">{{ song.title }}</h1>
        <p class="dim clipped">{{ artistsOf(song) }}</p>
      </div>
    </div>
    <p v-else class="dim">{{ t("remote.idle") }}</p>
    <p v-if="state.problem" class="bad" role="alert">{{ inOwnLanguage(state.problem) }}</p>
    <SeekBar v-if="song" :position="state.position" :seconds="song.seconds" @seek="control('seek', $event)" />
    <PlayerButtons :state="state" :control="control" />
    <VolumeBar :volume="state.volume" :control="control" />
    <SearchBox v-model="search" words="music.search" />
    <SongList :choice="choice" :control="control" :current="state.song" class="grow songs" />
  </div>
</template>

<style scoped>
.player {
  --button: 60px;
  gap: 4px;
}
.player > :not(.songs) {
  flex: none;
}
.player .songs {
  min-height: 140px;
  margin: 0 -8px;
}
.now {
  gap: 12px;
}
.art {
  width: 64px;
}
</style>
