<script setup lang="ts">
import { X } from "@lucide/vue"
import { defineAsyncComponent, onUnmounted, watch } from "vue"
import { onNews } from "@/api/news"
import { t } from "@/i18n"
import { useDevices } from "@/remote/devices"
import { parts, path } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { isCovered } from "@/ui/pages"
import CoverArt from "./CoverArt.vue"
import { useLockScreen } from "./lockScreen"
import { control, controls, song, state } from "./player"
import PlayerButtons from "./PlayerButtons.vue"
import SeekBar from "./SeekBar.vue"
import { artistsOf, revision } from "./songs"
import VolumeBar from "./VolumeBar.vue"

/** It is there on every page, so it also keeps the link to the user's other devices. */
const FullPlayer = defineAsyncComponent(() => import("./FullPlayer.vue"))

useDevices()
useLockScreen()
onNews("library", () => revision.value++)
onUnmounted(() => (controls.clear(), (isCovered.value = false)))
watch([path, () => !state.value.count], () => (isCovered.value = false))
</script>

<template>
  <section
    v-if="state.count && parts[0] !== 'remote'"
    class="row mini"
    :aria-label="t('music.player')"
    :inert="isCovered"
    @keydown.stop
  >
    <button class="song" :title="t('music.expand')" @click="isCovered = true">
      <span class="unseen">{{ t("music.expand") }}</span>
      <CoverArt :song="song" size="small" class="art" />
      <span class="column grow">
        <span class="clipped">{{ song?.title }}</span>
        <span class="clipped dim small">{{ song && artistsOf(song) }}</span>
      </span>
    </button>
    <PlayerButtons :state="state" :control="control" />
    <SeekBar :position="state.position" :seconds="song?.seconds ?? 0" class="grow wide" @seek="controls.seek" />
    <VolumeBar :volume="state.volume" :control="control" class="volume wide" />
    <IconButton :icon="X" :label="t('music.dismiss')" class="dim" @click="controls.clear" />
  </section>
  <FullPlayer v-if="isCovered" @close="isCovered = false" />
</template>

<style scoped>
.mini {
  flex: none;
  gap: 16px;
  padding: 4px 8px;
  border-top: var(--edge);
  background: var(--panel);
}
.song {
  gap: 10px;
  width: 24%;
  height: 44px;
  padding: 0 4px;
  text-align: left;
}
.art {
  width: 36px;
}
.volume {
  width: 120px;
}
@media (max-width: 760px) {
  .mini {
    --button: 42px;
    gap: 4px;
  }
  .song {
    flex: 1;
  }
  .wide,
  .mini :deep(.minor) {
    display: none;
  }
}
</style>
