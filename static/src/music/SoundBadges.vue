<script setup lang="ts">
import { t } from "@/i18n"
import type { Song } from "./songs"

defineProps<{ song: Song }>()
</script>

<template>
  <span class="row" :title="song.depth ? t('music.sound', { rate: song.rate / 1000, depth: song.depth }) : undefined">
    <span v-if="song.is_missing" class="badge bad">{{ t("music.missing") }}</span>
    <span v-else-if="song.is_hi_res" class="badge best">{{ t("music.hiRes") }}</span>
    <span v-else-if="song.is_lossless" class="badge">{{ t("music.lossless") }}</span>
    <span class="badge format">{{ song.format }}</span>
  </span>
</template>

<style scoped>
.badge.bad {
  color: var(--bad);
}
.best {
  background: var(--wash);
  color: var(--accent);
}
</style>
