<script setup lang="ts">
import { Music } from "@lucide/vue"
import { computed, ref } from "vue"
import { coverUrl } from "./songs"

const { song, size } = defineProps<{
  song?: { id: number; has_cover: boolean; stamp?: number }
  size: "small" | "medium" | "large"
}>()
const url = computed(() => song?.has_cover && coverUrl(song.id, size, song.stamp))
const failed = ref<string>()
</script>

<template>
  <span class="cover">
    <img v-if="url && url !== failed" :key="url" :src="url" alt="" loading="lazy" @error="failed = url" />
    <Music v-else aria-hidden="true" />
  </span>
</template>

<style scoped>
.cover {
  position: relative;
  display: grid;
  flex: none;
  place-items: center;
  aspect-ratio: 1;
  overflow: hidden;
  border-radius: var(--radius);
  background: var(--raised);
  color: var(--strong);
}
img {
  position: absolute;
  width: 100%;
  height: 100%;
  object-fit: cover;
}
svg {
  width: 40%;
  height: 40%;
}
</style>
