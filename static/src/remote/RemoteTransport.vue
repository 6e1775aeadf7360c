<script setup lang="ts">
import { Metronome, Pause, Play, Repeat, Square } from "@lucide/vue"
import { computed, ref } from "vue"
import { t } from "@/i18n"
import type { Song } from "@/song/song"
import { clock, inForce, secondsAt } from "@/song/time"
import IconButton from "@/ui/IconButton.vue"
import type { Control, State } from "./transport"

const { song, state, control } = defineProps<{ song: Song; state: State; control: Control }>()
const held = ref<number>()
const tick = computed(() => held.value ?? state.tick)
const sections = computed(() =>
  song.head.sections.map(({ tick, text }, index, all) => ({
    tick,
    text,
    end: all[index + 1]?.tick ?? Math.max(song.end, song.bars.at(tick).end),
  })),
)
const current = computed(() => inForce(sections.value, tick.value))
const isLooped = ({ tick, end }: (typeof sections.value)[0]) =>
  state.loop.isOn && state.loop.start === tick && state.loop.end === end
const barAt = ({ target }: Event) => song.bars.snap((target as HTMLInputElement).valueAsNumber, Infinity)

function loop(section: (typeof sections.value)[0]) {
  if (isLooped(section)) return control("loop", { isOn: false })
  control("loop", { start: section.tick, end: section.end, isOn: true })
  if (section !== current.value) control("seek", section.tick)
}
</script>

<template>
  <div class="stack">
    <p class="place">
      <output aria-live="off" :aria-label="t('transport.position')">{{ song.bars.position(tick + 1) }}</output>
      <span class="dim">{{ clock(secondsAt(song.head.tempos, tick)) }}</span>
    </p>
    <input
      type="range"
      :max="song.end"
      :value="tick"
      :aria-label="t('remote.place')"
      :aria-valuetext="song.bars.position(tick + 1)"
      @input="held = barAt($event)"
      @change="(control('seek', barAt($event)), (held = undefined))"
    />
    <div class="keys">
      <IconButton :icon="Square" :label="t('command.stop')" class="filled" @click="control('stop')" />
      <IconButton
        :icon="state.isPlaying ? Pause : Play"
        :label="t(state.isPlaying ? 'transport.pause' : 'transport.play')"
        class="primary"
        @click="control(state.isPlaying ? 'pause' : 'play')"
      />
      <IconButton
        :icon="Repeat"
        :label="t('command.loop')"
        class="filled"
        :pressed="state.loop.isOn"
        @click="control('loop', { isOn: !state.loop.isOn })"
      />
      <IconButton
        :icon="Metronome"
        :label="t('command.metronome')"
        class="filled"
        :pressed="state.metronome"
        @click="control('metronome', !state.metronome)"
      />
    </div>
    <h2 class="dim">{{ t("remote.sections") }}</h2>
    <div v-for="section in sections" :key="section.tick" class="row section">
      <button class="filled jump" :aria-pressed="section === current" @click="control('seek', section.tick)">
        <span class="clipped grow">{{ section.text }}</span>
        <span class="dim">{{ t("remote.bar", { bar: song.bars.at(section.tick).number }) }}</span>
      </button>
      <IconButton
        :icon="Repeat"
        :label="t('remote.loopSection', { name: section.text })"
        class="filled"
        :pressed="isLooped(section)"
        @click="loop(section)"
      />
    </div>
    <p v-if="!sections.length" class="dim">{{ t("remote.noSections") }}</p>
  </div>
</template>

<style scoped>
.place {
  display: flex;
  align-items: baseline;
  justify-content: space-between;
  font-size: 18px;
}
output {
  font-size: 40px;
  font-weight: 600;
}
.keys {
  display: grid;
  grid-template-columns: 1fr 2fr 1fr 1fr;
  gap: 8px;
  margin-bottom: 8px;
}
.keys button {
  width: auto;
  height: 84px;
  border-radius: 12px;
}
.keys :deep(svg) {
  width: 28px;
  height: 28px;
}
.section {
  gap: 8px;
}
.section button {
  width: 56px;
  height: 52px;
  font-size: 15px;
}
.section .jump {
  flex: 1;
  padding: 0 14px;
  text-align: left;
}
</style>
