<script setup lang="ts">
import PluginState from "./PluginState.vue"
import { named, type Plugin } from "./plugins"
import { Plus } from "@lucide/vue"
import { computed, nextTick } from "vue"
import { t } from "@/i18n"
import { newRecords } from "@/song/song"
import type { Track } from "@/song/types"
import { openMenu } from "@/ui/menu"
import ParamControl from "../ParamControl.vue"
import { effectName, synthTargets } from "../params"
import { useStudio } from "../studio"
import DeviceCard from "./DeviceCard.vue"
import SoundBrowser from "./SoundBrowser.vue"

const { track } = defineProps<{ track: Track }>()
const studio = useStudio()
const synth = computed(() => synthTargets(studio, track))

const hosted = computed(() => (track.instrument?.kind === "plugin" ? track.instrument.plugin : undefined))
const title = computed(() => hosted.value?.name ?? t("rack.synth"))

async function insert(effect: string, plugin?: Plugin) {
  const patch = await studio.editor.edit({ op: "add_device", track_id: track.id, effect, plugin })
  await nextTick()
  if (patch)
    document
      .getElementById(`device-${newRecords(patch, "devices")[0]}`)
      ?.scrollIntoView({ block: "nearest", inline: "center" })
}

function add(event: MouseEvent) {
  const effects = studio.catalog.value?.effects ?? []
  openMenu(event, [
    ...effects.map(({ name }) => ({ label: effectName(name), run: () => insert(name) })),
    null,
    ...studio.plugins.effects.value.map((each) => ({ label: each.name, run: () => insert("plugin", named(each)) })),
  ])
}
</script>

<template>
  <div class="rack" :style="{ '--tint': track.color }">
    <SoundBrowser v-if="track.instrument && studio.catalog.value" :key="track.id" :track="track" />
    <section v-if="synth.length || hosted" class="card" :aria-label="title">
      <header class="row">
        <h3>{{ title }}</h3>
      </header>
      <div class="body">
        <div class="controls" :style="{ '--columns': Math.ceil(synth.length / 3) }">
          <ParamControl v-for="target in synth" :key="target.param.name" :target="target" named />
        </div>
      </div>
      <PluginState v-if="hosted" :plugin="hosted" :track="track.id" :device="0" />
    </section>
    <DeviceCard
      v-for="device in studio.song.devicesOf(track.id)"
      :id="`device-${device.id}`"
      :key="device.id"
      :device="device"
    />
    <button class="add dim" aria-haspopup="menu" @click="add"><Plus :size="15" />{{ t("rack.add") }}</button>
  </div>
</template>

<style scoped>
.rack {
  display: flex;
  gap: 8px;
  padding: 8px;
  overflow-x: auto;
}
.add {
  position: sticky;
  right: 0;
  flex-direction: column;
  width: 64px;
  height: auto;
  padding: 12px 4px;
  background: var(--back);
  box-shadow: 8px 0 0 8px var(--back);
  font-size: 12px;
  white-space: normal;
  border: 1px dashed var(--strong);
  border-radius: 8px;
}
.rack :deep(.card) {
  display: flex;
  flex: none;
  flex-direction: column;
  border: var(--edge);
  border-radius: 8px;
  background: var(--panel);
}
.rack :deep(.card header) {
  flex: none;
  gap: 0;
  height: 35px;
  padding: 0 3px;
  border-bottom: var(--edge);
}
.rack :deep(h3) {
  padding: 0 8px;
  white-space: nowrap;
}
.rack :deep(.body) {
  display: flex;
  flex: 1;
  justify-content: center;
  gap: 8px;
  min-height: 0;
  padding: 8px;
  overflow-y: auto;
}
.rack :deep(.controls) {
  display: grid;
  grid-template-columns: repeat(var(--columns), 74px);
  align-content: start;
  gap: 8px 4px;
}
@media (max-width: 760px) {
  .rack {
    flex-direction: column;
  }
  .add {
    width: auto;
    box-shadow: none;
  }
  .rack :deep(.browser) {
    width: auto;
    height: 240px;
  }
  .rack :deep(.body) {
    flex: none;
    flex-direction: column;
  }
  .rack :deep(.curve) {
    width: auto;
    height: 150px;
  }
  .rack :deep(.controls) {
    grid-template-columns: repeat(auto-fill, minmax(74px, 1fr));
  }
}
</style>
