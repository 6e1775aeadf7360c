<script setup lang="ts">
import PluginState from "./PluginState.vue"
import { ChevronLeft, ChevronRight, Power, X } from "@lucide/vue"
import { computed } from "vue"
import { t } from "@/i18n"
import type { Device } from "@/song/types"
import IconButton from "@/ui/IconButton.vue"
import ParamControl from "../ParamControl.vue"
import { deviceTargets, effectName } from "../params"
import { useStudio } from "../studio"
import SceneCanvas from "../surface/SceneCanvas.vue"
import { orderAt } from "../trackActions"
import { eqScene } from "./eq"

const { device } = defineProps<{ device: Device }>()
const studio = useStudio()
const { song, editor } = studio
const targets = computed(() => deviceTargets(studio, device))
const title = computed(() => device.plugin?.name ?? effectName(device.effect))
const curve = eqScene(studio, () => targets.value)
const listens = computed(() => studio.catalog.value?.effects.find(({ name }) => name === device.effect)?.has_sidechain)
const chain = computed(() => song.devicesOf(device.track_id))
const neighbour = (by: number) => chain.value[chain.value.indexOf(device) + by]
const update = (changes: Partial<Pick<Device, "order" | "bypass" | "sidechain">>) =>
  editor.edit({ op: "update_device", device_id: device.id, ...changes })

async function listenTo({ target }: Event) {
  const select = target as HTMLSelectElement
  await update({ sidechain: Number(select.value) })
  select.value = String(device.sidechain ?? 0)
}
</script>

<template>
  <section class="card" :class="{ bypassed: device.bypass }" :aria-label="title">
    <header class="row">
      <IconButton
        :icon="Power"
        :label="t('rack.on')"
        :pressed="!device.bypass"
        @click="update({ bypass: !device.bypass })"
      />
      <h3 class="grow">{{ title }}</h3>
      <IconButton
        v-for="by in [-1, 1]"
        :key="by"
        :icon="by < 0 ? ChevronLeft : ChevronRight"
        :label="t(by < 0 ? 'rack.earlier' : 'rack.later')"
        :disabled="!neighbour(by)"
        @click="update({ order: orderAt(chain, device, neighbour(by)) })"
      />
      <IconButton
        :icon="X"
        :label="t('rack.remove')"
        @click="editor.edit({ op: 'remove_device', device_id: device.id })"
      />
    </header>
    <div class="body">
      <SceneCanvas v-if="device.effect === 'eq'" :scene="curve" :label="t('rack.curve')" class="curve" />
      <div class="controls" :class="device.effect" :style="{ '--columns': Math.max(2, Math.ceil(targets.length / 3)) }">
        <ParamControl v-for="target in targets" :key="target.param.name" :target="target" named />
        <label v-if="listens" class="column small dim">
          {{ t("rack.sidechain") }}
          <select :value="device.sidechain ?? 0" @change="listenTo">
            <option :value="0">{{ t("rack.ownSound") }}</option>
            <option
              v-for="other in song.tracks.filter(({ id }) => id && id !== device.track_id)"
              :key="other.id"
              :value="other.id"
            >
              {{ other.name }}
            </option>
          </select>
        </label>
      </div>
    </div>
    <PluginState v-if="device.plugin" :plugin="device.plugin" :track="device.track_id" :device="device.id" />
  </section>
</template>

<style scoped>
.bypassed .body {
  filter: grayscale(1);
}
.curve {
  flex: none;
  width: 290px;
  max-height: 260px;
  border-radius: var(--radius);
}
label {
  grid-column: span 2;
  gap: 3px;
}
select {
  color: var(--text);
}
@media (min-width: 761px) {
  .eq {
    grid-auto-flow: column;
    grid-template-rows: repeat(3, auto);
  }
}
</style>
