<script setup lang="ts">
import { computed, watch } from "vue"
import { t, te } from "@/i18n"
import { playedOn } from "@/song/played"
import { BEND, LANE, PRESSURE, SIZE } from "@/song/rows"
import { QUARTER } from "@/song/time"
import { isDrums } from "@/song/types"
import { useStudio } from "../studio"
import PlayHead from "../surface/PlayHead.vue"
import { rulerScene } from "../surface/ruler"
import SceneCanvas from "../surface/SceneCanvas.vue"
import ScrollBar from "../surface/ScrollBar.vue"
import { laneScene, VELOCITY } from "./lanes"
import { layOut } from "./layout"
import { keysScene, notesScene } from "./scene"

const studio = useStudio()
const { prefs, track, roll: view } = studio
const roll = layOut(studio)
const scenes = {
  ruler: rulerScene(studio, view, () => prefs.noteGrid),
  keys: keysScene(roll),
  notes: notesScene(roll),
  lane: laneScene(roll),
}
const USUAL = [VELOCITY, BEND, PRESSURE, 1, 7, 10, 11, 64]
const LANES = [...new Set([...USUAL, ...Array(120).keys()])]
const used = computed(
  () => new Set(playedOn(studio.song, track.value!.id, "events").rows.filter((_, at) => at % SIZE === LANE)),
)
const laneName = (lane: number) =>
  (used.value.has(lane) ? "• " : "") + (te(`controller.${lane + 1}`) ? t(`controller.${lane + 1}`) : `CC ${lane}`)

watch([() => track.value?.id, () => roll.height.value > 0], (_, [, wasShown]) => {
  if (!view.state.scale) view.fit(0, Math.max(8, Math.min(32, view.width.value / 32)) * QUARTER)
  if (wasShown || !roll.state.top || !roll.hasNotesInView()) roll.reveal(studio.player.isPlaying.value)
})
watch(studio.revealed, () => roll.reveal(true))
// Notes that an agent or a collaborator wrote come into view.
watch(
  () => studio.notes.value.rows,
  (rows) => studio.editor.unsent.value || !rows.length || roll.reveal(true),
)
</script>

<template>
  <div class="roll" :class="{ drums: isDrums(track) }">
    <div class="corner clipped small" :style="{ boxShadow: `inset 3px 0 ${track?.color}` }">{{ track?.name }}</div>
    <SceneCanvas :scene="scenes.ruler" :view="view" :label="t('surface.ruler')" />
    <SceneCanvas :scene="scenes.keys" :label="t('surface.keys')" />
    <SceneCanvas
      :scene="scenes.notes"
      :view="view"
      :label="t('surface.notes', { name: track?.name, count: studio.notes.value.rows.length / SIZE })"
    >
      <PlayHead :view="view" />
      <p v-if="!studio.notes.value.rows.length" class="row hint dim">
        {{ t("roll.empty") }}<button @pointerdown.stop @click="prefs.panel = 'rack'">{{ t("roll.sound") }}</button>
      </p>
    </SceneCanvas>
    <div class="picker">
      <select v-model="prefs.lane" :aria-label="t('roll.lane')" class="small">
        <option v-for="lane in LANES" :key="lane" :value="lane">{{ laneName(lane) }}</option>
      </select>
    </div>
    <SceneCanvas :scene="scenes.lane" :view="view" :label="laneName(prefs.lane)" class="lane" />
    <ScrollBar :view="view" />
  </div>
</template>

<style scoped>
.roll {
  display: grid;
  grid-template: 22px minmax(0, 1fr) 60px auto / 76px minmax(0, 1fr);
}
.drums {
  grid-template-columns: 96px minmax(0, 1fr);
}
.corner {
  padding: 3px 4px 0 9px;
  border-bottom: var(--edge);
  background: var(--panel);
}
.picker {
  grid-row: span 2;
  padding: 3px;
  background: var(--panel);
}
.picker,
.lane {
  border-top: 1px solid var(--strong);
}
select {
  width: 100%;
  height: 24px;
  padding: 0;
}
.hint {
  position: absolute;
  top: 10px;
  left: 50%;
  width: max-content;
  max-width: 90%;
  padding-left: 12px;
  border-radius: var(--radius);
  background: var(--raised);
  translate: -50%;
  pointer-events: none;
}
.hint button {
  color: var(--accent);
  pointer-events: auto;
}
</style>
