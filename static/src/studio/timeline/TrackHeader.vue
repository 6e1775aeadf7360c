<script setup lang="ts">
import { Circle, Ellipsis, Lock, Snowflake } from "@lucide/vue"
import { ref } from "vue"
import { t } from "@/i18n"
import type { Track } from "@/song/types"
import { drag } from "@/ui/drag"
import IconButton from "@/ui/IconButton.vue"
import LevelMeter from "../mixer/LevelMeter.vue"
import MuteSolo from "../mixer/MuteSolo.vue"
import ParamControl from "../ParamControl.vue"
import { stripTarget } from "../params"
import { useStudio } from "../studio"
import { moveTrack, openTrackMenu, renameTrack, trackName } from "../trackActions"

const { track, rowAt } = defineProps<{ track: Track; rowAt: (clientY: number) => Track | undefined }>()
const studio = useStudio()
const { armedId } = studio.recorder
const lifted = ref(0)

function reorder(press: PointerEvent) {
  let target: Track | undefined
  drag(
    press,
    (_, dy, event) => ([lifted.value, target] = Math.abs(dy) > 4 ? [dy, rowAt(event.clientY)] : [0, undefined]),
    async () => {
      if (target) await moveTrack(studio, track, target)
      lifted.value = 0
    },
  )
}
</script>

<template>
  <div
    class="header"
    :class="{ chosen: studio.track.value === track, lifted, tall: track.id > 0 }"
    :style="{ '--tint': track.color, translate: lifted ? `0 ${lifted}px` : undefined }"
    role="group"
    :aria-label="trackName(track)"
    @pointerdown="studio.choose(track.id)"
    @focusin="studio.choose(track.id)"
    @contextmenu="openTrackMenu(studio, track, $event)"
  >
    <span class="row name" :title="trackName(track)" @pointerdown.left="reorder" @dblclick="renameTrack(studio, track)">
      <span v-if="track.id > 0" class="dim small">{{ track.id }}</span>
      <span class="clipped">{{ trackName(track) }}</span>
      <Lock v-if="track.locked" :size="11" class="dim" role="img" :aria-label="t('track.locked')" />
      <Snowflake v-if="track.frozen" :size="11" class="dim" role="img" :aria-label="t('track.frozen')" />
    </span>
    <div class="row switches">
      <IconButton
        v-if="track.id > 0"
        :icon="Circle"
        :label="t('track.arm')"
        class="arm"
        :pressed="armedId === track.id"
        @click="armedId = armedId === track.id ? undefined : track.id"
      />
      <MuteSolo :track="track" :editor="studio.editor" />
      <ParamControl v-if="track.id > 0" :target="stripTarget(track, 'gain')" look="slider" class="grow level" />
    </div>
    <IconButton
      :icon="Ellipsis"
      :label="t('action.moreFor', { name: trackName(track) })"
      class="more"
      aria-haspopup="menu"
      @click="openTrackMenu(studio, track, $event)"
    />
    <LevelMeter :track-id="track.id" class="meter" />
  </div>
</template>

<style scoped>
.header {
  position: relative;
  display: grid;
  grid-template: "name switches more" / minmax(0, 1fr) auto auto;
  align-content: center;
  padding: 0 12px 0 10px;
  border-bottom: var(--edge);
  background: var(--panel);
  box-shadow: inset 3px 0 var(--tint);
}
.chosen {
  background: var(--raised);
}
.lifted {
  z-index: 2;
  opacity: 0.85;
}
.tall {
  grid-template: "name more" "switches switches" / minmax(0, 1fr) auto;
}
.switches {
  grid-area: switches;
  gap: 1px;
}
.level {
  margin-left: 4px;
}
.name {
  grid-area: name;
  gap: 6px;
  align-self: stretch;
  font-weight: 500;
  cursor: grab;
  user-select: none;
}
.name svg {
  flex: none;
}
.header .more {
  grid-area: more;
  width: 24px;
  height: 24px;
  color: var(--dim);
}
.meter {
  position: absolute;
  inset: 3px 3px 3px auto;
  width: 5px;
}
@media (max-width: 1100px) {
  .level :deep(.value) {
    display: none;
  }
}
@media (max-width: 760px) {
  .tall .switches {
    gap: 10px;
  }
  .header .level {
    display: none;
  }
}
.header .arm {
  width: 18px;
  height: 20px;
  padding: 0 4px;
  color: var(--dim);
}
.header .arm[aria-pressed="true"] :deep(svg) {
  color: var(--bad);
  fill: currentColor;
}
</style>
