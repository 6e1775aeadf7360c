<script setup lang="ts">
import { Pause, Play, Repeat, Repeat1, Shuffle, SkipBack, SkipForward } from "@lucide/vue"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import type { Control, State } from "./player"

defineProps<{ state: State; control: Control }>()
const AFTER = { off: "all", all: "one", one: "off" } as const
</script>

<template>
  <div class="row buttons">
    <IconButton
      :icon="Shuffle"
      :label="t('music.shuffle')"
      :pressed="state.shuffle"
      class="minor"
      @click="control('shuffle', !state.shuffle)"
    />
    <IconButton :icon="SkipBack" :label="t('music.prev')" class="minor" @click="control('prev')" />
    <IconButton
      :icon="state.isPlaying ? Pause : Play"
      :label="t(state.isPlaying ? 'music.pause' : 'music.play')"
      class="primary"
      :disabled="!state.count"
      @click="control(state.isPlaying ? 'pause' : 'resume')"
    />
    <IconButton :icon="SkipForward" :label="t('music.next')" @click="control('next')" />
    <IconButton
      :icon="state.repeat === 'one' ? Repeat1 : Repeat"
      :label="t(`music.repeat_${state.repeat}`)"
      :pressed="state.repeat !== 'off'"
      class="minor"
      @click="control('repeat', AFTER[state.repeat])"
    />
  </div>
</template>

<style scoped>
.buttons {
  flex: none;
  justify-content: center;
}
.buttons button {
  width: var(--button, 34px);
  height: var(--button, 34px);
  border-radius: 50%;
}
.buttons :deep(svg) {
  width: 45%;
  height: 45%;
}
</style>
