<script setup lang="ts">
import { ChevronDown } from "@lucide/vue"
import { nextTick, onMounted, ref, useTemplateRef, watch } from "vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import CoverArt from "./CoverArt.vue"
import LyricsView from "./LyricsView.vue"
import { openSongMenu, orderItems } from "./menus"
import PagedList from "./PagedList.vue"
import { control, controls, queue, settings, song, state } from "./player"
import PlayerButtons from "./PlayerButtons.vue"
import SeekBar from "./SeekBar.vue"
import SongRow from "./SongRow.vue"
import { artistsOf, describe, PAGE, type Song } from "./songs"
import SoundBadges from "./SoundBadges.vue"
import VolumeBar from "./VolumeBar.vue"

const emit = defineEmits<{ close: [] }>()
const [box, list] = [useTemplateRef("box"), useTemplateRef("list")]
const pane = ref(innerWidth <= 760 ? "now" : song.value?.has_lyrics ? "lyrics" : "queue")
const total = ref<number>()

async function fetch(offset: number) {
  const { ids } = queue.value
  return { total: ids.length, items: await describe(ids.slice(offset, offset + PAGE)) }
}

function menu(event: MouseEvent, each: Song, index: number) {
  const move = (to: number | null) => (to === null ? controls.remove(index) : controls.move([index, to]))
  openSongMenu(event, control, each, orderItems(index, state.value.count, move))
}

onMounted(() => box.value!.focus())
watch([list, () => !!total.value], () => nextTick(() => list.value?.reveal(state.value.index)))
</script>

<template>
  <section
    ref="box"
    class="full"
    :data-pane="pane"
    :aria-label="t('music.now')"
    tabindex="-1"
    @keydown.stop
    @keydown.esc="emit('close')"
  >
    <header class="row">
      <IconButton :icon="ChevronDown" :label="t('music.collapse')" @click="emit('close')" />
      <span class="grow" />
      <button
        v-for="name in ['now', 'queue', 'lyrics']"
        :key="name"
        :class="name"
        :aria-pressed="pane === name"
        @click="pane = name"
      >
        {{ t(`music.${name}`) }}
      </button>
    </header>
    <div class="column playing">
      <CoverArt :song="song" size="large" class="art" />
      <div v-if="song" class="names">
        <h1 class="clipped">{{ song.title }}</h1>
        <p class="dim clipped">
          {{ [artistsOf(song), song.album_title, song.year, song.genre].filter(Boolean).join(" · ") }}
        </p>
        <SoundBadges :song="song" class="badges" />
      </div>
      <SeekBar :position="state.position" :seconds="song?.seconds ?? 0" @seek="controls.seek" />
      <PlayerButtons :state="state" :control="control" />
      <div class="row levels">
        <VolumeBar :volume="state.volume" :control="control" class="grow" />
        <label class="row dim">
          {{ t("music.gain") }}
          <select v-model="settings.gain">
            <option v-for="name in ['off', 'track', 'album']" :key="name" :value="name">
              {{ t(`music.gain_${name}`) }}
            </option>
          </select>
        </label>
      </div>
    </div>
    <LyricsView v-if="pane === 'lyrics' && song" :song="song" class="side" />
    <PagedList
      v-else-if="pane === 'queue'"
      ref="list"
      v-slot="{ item, index }"
      v-model:total="total"
      class="side"
      :fetch="fetch"
      source="queue"
      :version="queue.ids"
      :height="46"
      :label="t('music.queue')"
    >
      <SongRow
        :song="item"
        :is-current="index === state.index"
        @play="controls.jump(index)"
        @menu="menu($event, item, index)"
      />
    </PagedList>
  </section>
</template>

<style scoped>
.full {
  --button: 52px;
  position: fixed;
  z-index: 5;
  inset: 0;
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) minmax(0, 1fr);
  gap: 8px 24px;
  padding: 12px 16px;
  outline: 0;
  background: var(--back);
}
header {
  grid-column: 1 / -1;
}
header button {
  min-width: 40px;
  height: 40px;
}
.playing {
  justify-content: center;
  justify-self: center;
  gap: 16px;
  width: min(100%, 460px);
}
.art {
  align-self: center;
  width: min(100%, 44vh);
  box-shadow: var(--shadow);
}
.names {
  text-align: center;
}
.badges {
  justify-content: center;
  margin-top: 6px;
}
.levels {
  gap: 16px;
}
@media (min-width: 761px) {
  .now {
    display: none;
  }
}
@media (max-width: 760px) {
  .full {
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }
  .side {
    grid-row: 2;
  }
  .full:not([data-pane="now"]) :is(.art, .levels, .badges) {
    display: none;
  }
}
</style>
