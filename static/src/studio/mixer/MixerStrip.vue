<script setup lang="ts">
import { computed } from "vue"
import { t } from "@/i18n"
import { MASTER, type Track } from "@/song/types"
import ParamControl from "../ParamControl.vue"
import { effectName, sendTarget, stripTarget } from "../params"
import { useStudio } from "../studio"
import { openTrackMenu, trackName } from "../trackActions"
import LevelMeter from "./LevelMeter.vue"
import MuteSolo from "./MuteSolo.vue"

const { track } = defineProps<{ track: Track }>()
const studio = useStudio()
const { song, editor, player } = studio
const others = computed(() => (track.id === MASTER ? [] : song.tracks.filter(({ id }) => id <= 0 && id !== track.id)))
const effects = computed(() =>
  song
    .devicesOf(track.id)
    .map(({ effect }) => effectName(effect))
    .join(", "),
)
const READINGS = [
  ["short", "LUFS"],
  ["integrated", "LUFS"],
  ["peak", "dBTP"],
] as const

function sendItems(bus_id: number) {
  const [send, track_id] = [track.sends[bus_id], track.id]
  return [
    send && {
      label: t("mixer.preFader"),
      checked: send.pre_fader,
      run: () => editor.edit({ op: "set_send", track_id, bus_id, send: { ...send, pre_fader: !send.pre_fader } }),
    },
    send && { label: t("mixer.removeSend"), run: () => editor.edit({ op: "set_send", track_id, bus_id, send: null }) },
  ]
}

async function route({ target }: Event) {
  const select = target as HTMLSelectElement
  await editor.edit({ op: "update_track", track_id: track.id, output: Number(select.value) })
  select.value = String(track.output)
}
</script>

<template>
  <div
    class="strip column"
    :class="{ chosen: studio.track.value === track }"
    :style="{ '--tint': track.color }"
    role="group"
    :aria-label="trackName(track)"
    @pointerdown="studio.choose(track.id)"
    @contextmenu="openTrackMenu(studio, track, $event)"
  >
    <h3 class="clipped">{{ trackName(track) }}</h3>
    <button
      class="filled small effects"
      :title="effects"
      @click="(studio.choose(track.id), (studio.prefs.panel = 'rack'))"
    >
      <span class="clipped" :class="{ dim: !effects }">{{ effects || t("track.effects") }}</span>
    </button>
    <dl v-if="track.id === MASTER" class="small">
      <template v-for="[name, unit] in READINGS" :key="name">
        <dt class="dim">{{ t(`mixer.${name}`) }}</dt>
        <dd>{{ player.levels.value?.loudness[name]?.toFixed(1) ?? "–" }} {{ unit }}</dd>
      </template>
    </dl>
    <div v-else class="knobs">
      <ParamControl :target="stripTarget(track, 'pan')" named />
      <ParamControl
        v-for="bus in others.filter(({ id }) => id)"
        :key="bus.id"
        :target="sendTarget(studio, track, bus.id)"
        :extra="sendItems(bus.id)"
        :class="{ pre: track.sends[bus.id]?.pre_fader }"
        named
      />
    </div>
    <div class="level">
      <div class="column switches"><MuteSolo :track="track" :editor="studio.editor" /></div>
      <ParamControl :target="stripTarget(track, 'gain')" look="fader" class="fader" />
      <LevelMeter :track-id="track.id" with-mark class="meter" />
    </div>
    <select
      v-if="others.length"
      :value="track.output"
      :aria-label="t('mixer.output')"
      :title="t('mixer.output')"
      class="small"
      @change="route"
    >
      <option v-for="other in others" :key="other.id" :value="other.id">{{ `→ ${trackName(other)}` }}</option>
    </select>
  </div>
</template>

<style scoped>
.strip {
  flex: none;
  gap: 6px;
  width: 116px;
  min-height: min-content;
  padding: 7px 6px 6px;
  border-right: var(--edge);
  background: var(--panel);
  box-shadow: inset 0 3px var(--tint);
}
.chosen {
  background: var(--raised);
}
h3 {
  flex: none;
  font-weight: 500;
  text-align: center;
}
.effects,
select {
  flex: none;
  height: 24px;
  padding: 0 4px;
}
button.effects {
  background: var(--back);
}
.knobs {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(48px, 1fr));
  gap: 4px 2px;
}
.pre {
  --tint: var(--warn);
}
.level {
  display: flex;
  flex: 1 0 90px;
  justify-content: center;
}
.switches {
  justify-content: end;
  gap: 2px;
  padding-bottom: 18px;
}
.fader {
  width: 54px;
}
.meter {
  width: 13px;
  margin-bottom: 18px;
}
dl {
  display: grid;
  gap: 0;
  line-height: 1.3;
  text-align: center;
}
dd {
  margin-bottom: 2px;
  font-weight: 600;
}
</style>
