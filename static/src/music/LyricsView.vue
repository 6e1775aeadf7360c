<script setup lang="ts">
import { computed, useTemplateRef, watch } from "vue"
import { api } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { controls, position } from "./player"
import type { Song } from "./songs"

const { song } = defineProps<{ song: Song }>()
const EARLY = 0.12 // the place is known four times a second
const box = useTemplateRef("box")
const [lines] = loading(
  async () => (await api.GET("/api/library/songs/{id}/lyrics", { params: { path: { id: song.id } } })).data ?? [],
  () => song.id,
)
const sung = computed(() => lines.value?.findLast(({ time }) => time !== null && time <= position.value + EARLY)?.time)
watch(
  [sung, lines],
  () => box.value?.querySelector("[aria-current]")?.scrollIntoView({ block: "center", behavior: "smooth" }),
  {
    flush: "post",
  },
)
</script>

<template>
  <div ref="box" class="column lyrics" tabindex="0">
    <template v-for="({ time, text }, index) in lines" :key="index">
      <p v-if="time === null" class="words">{{ text || " " }}</p>
      <button
        v-else-if="text"
        class="words dim"
        :aria-current="time === sung || undefined"
        @click="controls.seek(time)"
      >
        {{ text }}
      </button>
    </template>
    <p v-if="lines?.length === 0" class="empty">{{ t("music.noLyrics") }}</p>
  </div>
</template>

<style scoped>
.lyrics {
  padding: 24px 12px;
  overflow-y: auto;
  text-align: center;
}
.words {
  height: auto;
  padding: 5px 10px;
  font-size: 18px;
}
[aria-current] {
  color: var(--accent);
  font-weight: 600;
}
</style>
