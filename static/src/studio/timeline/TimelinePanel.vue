<script setup lang="ts">
import { ChevronDown, ChevronRight, Plus, X } from "@lucide/vue"
import { computed, useTemplateRef, watch } from "vue"
import { t } from "@/i18n"
import { QUARTER } from "@/song/time"
import IconButton from "@/ui/IconButton.vue"
import { stored } from "@/ui/stored"
import GridPicker from "../GridPicker.vue"
import { targetOf } from "../params"
import { useStudio } from "../studio"
import PlayHead from "../surface/PlayHead.vue"
import { rulerScene } from "../surface/ruler"
import SceneCanvas from "../surface/SceneCanvas.vue"
import ScrollBar from "../surface/ScrollBar.vue"
import { addTrack, openAddMenu } from "../trackActions"
import { bringIn } from "./dropping"
import { layOut } from "./layout"
import { LANE_HEIGHT, LANES, markersScene } from "./markers"
import { tracksScene } from "./scene"
import TrackHeader from "./TrackHeader.vue"

const studio = useStudio()
const { song, prefs, editor, timeline: view } = studio
const timeline = layOut(studio)
const { rows, scroll } = timeline
const headers = useTemplateRef("headers")
const allLanes = stored("allLanes", false)
const lanes = computed(() => LANES.slice(0, allLanes.value ? undefined : 2))
const scenes = {
  ruler: rulerScene(studio, view, () => prefs.clipGrid),
  markers: markersScene(studio, () => lanes.value),
  tracks: tracksScene(
    timeline,
    (pixels) => (scroll.value = Math.round((headers.value!.scrollBy(0, pixels), headers.value!.scrollTop))),
  ),
}
const trackAt = (clientY: number) =>
  (timeline.rowAt(clientY - headers.value!.getBoundingClientRect().top) ?? rows.value.at(-1))?.track

async function onDrop(event: DragEvent) {
  const start = song.bars.snap(view.tick(event.clientX - headers.value!.getBoundingClientRect().right), Infinity, true)
  const track = trackAt(event.clientY)
  for (const [index, file] of [...event.dataTransfer!.files].entries())
    await bringIn(studio, file, start, index ? undefined : track)
}

// A track that is added, or chosen elsewhere, comes into view.
watch(
  [() => studio.track.value?.id, headers],
  ([id, list]) => {
    const row = rows.value.find(({ track }) => track.id === id)
    if (row && list && (row.top + row.height <= list.scrollTop || row.top >= list.scrollTop + list.clientHeight))
      list.scrollTop = row.top - (list.clientHeight - row.height) / 2
  },
  { flush: "post" },
)
watch(view.width, () => view.state.scale || view.fit(0, Math.max(song.end * 1.03, 68 * QUARTER)))
</script>

<template>
  <section class="timeline" :aria-label="t('panel.tracks')" @dragover.prevent @drop.prevent="onDrop">
    <div class="row corner">
      <button class="add" aria-haspopup="menu" @click="openAddMenu(studio, $event)">
        <Plus :size="14" />{{ t("track.add") }}
      </button>
      <span class="grow" />
      <GridPicker v-model="prefs.clipGrid" class="snap" />
    </div>
    <SceneCanvas :scene="scenes.ruler" :view="view" :label="t('surface.ruler')" />
    <div class="names dim small">
      <div v-for="lane in lanes" :key="lane" :style="{ lineHeight: `${LANE_HEIGHT}px` }">{{ t(`lane.${lane}`) }}</div>
      <IconButton
        :icon="allLanes ? ChevronDown : ChevronRight"
        :label="t('lane.more')"
        :aria-expanded="allLanes"
        @click="allLanes = !allLanes"
      />
    </div>
    <SceneCanvas :scene="scenes.markers" :view="view" :label="t('surface.markers')" />
    <div ref="headers" class="headers" @scroll="scroll = Math.round(headers!.scrollTop)">
      <template v-for="{ track, lane, height } in rows" :key="lane ? `lane ${lane.id}` : track.id">
        <div v-if="lane" class="row lane dim" :style="{ height: `${height}px` }">
          <span class="grow clipped">{{ targetOf(studio, lane)?.fullName }}</span>
          <IconButton
            :icon="X"
            :label="t('automation.removeLane')"
            @click="editor.edit({ op: 'remove_automation', lane_id: lane.id })"
          />
        </div>
        <TrackHeader v-else :track="track" :row-at="trackAt" :style="{ height: `${height}px` }" />
      </template>
    </div>
    <SceneCanvas :scene="scenes.tracks" :view="view" :label="t('surface.tracks')">
      <PlayHead :view="view" />
      <div v-if="!song.tracks.some(({ id }) => id > 0)" class="empty hint">
        <p>{{ t("track.none") }}</p>
        <button class="primary" @click="addTrack(studio, 'instrument')">{{ t("track.addInstrument") }}</button>
      </div>
    </SceneCanvas>
    <div class="corner" />
    <ScrollBar :view="view" />
  </section>
</template>

<style scoped>
.timeline {
  display: grid;
  grid-template: 28px auto minmax(0, 1fr) auto / var(--headers) minmax(0, 1fr);
  min-height: 0;
}
.corner,
.names,
.headers {
  border-right: var(--edge);
  background: var(--panel);
}
.corner {
  padding-right: 3px;
}
.add {
  height: 24px;
  margin-left: 3px;
  padding: 0 6px;
  gap: 3px;
}
.snap :deep(select) {
  height: 24px;
  font-size: 12px;
}
.names {
  position: relative;
  padding-left: 10px;
  box-shadow:
    inset 0 1px var(--line),
    inset 0 -1px var(--line);
}
.names button {
  position: absolute;
  top: 4px;
  right: 4px;
}
.headers {
  overflow: hidden auto;
  scrollbar-width: none;
}
.lane {
  padding: 0 8px 0 22px;
  border-bottom: var(--edge);
  font-size: 12px;
}
.hint {
  position: absolute;
  inset: 60px 0 0;
  background: var(--back);
}
@media (max-width: 760px) {
  .snap :deep(svg) {
    display: none;
  }
}
</style>
