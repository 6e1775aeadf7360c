<script setup lang="ts">
import { Ellipsis, Heart } from "@lucide/vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import PageLink from "@/ui/PageLink.vue"
import CoverArt from "./CoverArt.vue"
import { artistsOf, clock, toggleFavourite, type Song } from "./songs"
import SoundBadges from "./SoundBadges.vue"

defineProps<{ song: Song; isCurrent: boolean; isNumbered?: boolean }>()
const emit = defineEmits<{ play: []; menu: [event: MouseEvent] }>()
</script>

<template>
  <div class="row song" :aria-current="isCurrent || undefined" @contextmenu="emit('menu', $event)">
    <div class="row main">
      <span v-if="isNumbered" class="lead dim">{{ song.disc > 1 ? `${song.disc}.` : "" }}{{ song.track || "" }}</span>
      <CoverArt v-else :song="song.is_missing ? undefined : song" size="small" class="lead" />
      <div class="column grow">
        <button
          :disabled="song.is_missing"
          :aria-label="t('music.playSong', { name: song.title })"
          @click="emit('play')"
        >
          <span class="clipped title">{{ song.title }}</span>
        </button>
        <span class="clipped dim small narrow">{{ artistsOf(song) }}</span>
      </div>
    </div>
    <span class="clipped wide">
      <template v-for="({ id, name }, index) in song.artists" :key="index"
        >{{ index ? ", " : "" }}<PageLink :to="`/music/artists/${id}`">{{ name }}</PageLink></template
      >
    </span>
    <span class="clipped wide">
      <PageLink v-if="song.album_id" :to="`/music/albums/${song.album_id}`">{{ song.album_title }}</PageLink>
    </span>
    <SoundBadges :song="song" class="badges" />
    <span class="dim length">{{ clock(Math.round(song.seconds)) }}</span>
    <IconButton
      :icon="Heart"
      :label="t('music.favourite', { name: song.title })"
      :pressed="song.is_favourite"
      class="heart dim"
      @click="toggleFavourite(song)"
    />
    <IconButton
      :icon="Ellipsis"
      :label="t('action.moreFor', { name: song.title })"
      class="dim"
      aria-haspopup="menu"
      @click="emit('menu', $event)"
    />
  </div>
</template>

<style scoped>
.song {
  gap: 8px;
  height: 100%;
  padding: 0 8px;
  border-radius: var(--radius);
}
.song:hover {
  background: var(--faint);
}
.main {
  position: relative;
  flex: 3 1 0;
  gap: 10px;
  height: 100%;
}
.main button,
.main button:hover:enabled {
  justify-content: start;
  height: auto;
  padding: 0;
  background: none;
}
.main button::after {
  position: absolute;
  inset: 0;
  content: "";
}
[aria-current] .title {
  color: var(--accent);
  font-weight: 600;
}
.lead {
  flex: none;
  width: 36px;
  text-align: center;
}
.wide {
  flex: 2 1 0;
  color: var(--dim);
}
a {
  color: inherit;
  text-decoration: none;
}
a:hover {
  text-decoration: underline;
}
.badges {
  flex: none;
  justify-content: end;
  width: 132px;
}
.length {
  min-width: 40px;
  text-align: right;
}
.song .heart[aria-pressed="true"] {
  background: none;
  color: var(--accent);
}
.heart[aria-pressed="true"] :deep(svg) {
  fill: currentColor;
}
.narrow {
  display: none;
}
@container (max-width: 720px) {
  .narrow {
    display: block;
  }
  .wide {
    display: none;
  }
  .badges {
    flex-direction: column;
    align-items: end;
    gap: 2px;
    width: auto;
  }
  .song {
    gap: 4px;
  }
  .song > button {
    height: 40px;
  }
}
</style>
