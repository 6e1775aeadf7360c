<script setup lang="ts">
import { computed, onMounted, onUnmounted, ref, useTemplateRef, watch } from "vue"
import { t } from "@/i18n"
import { useStudio } from "../studio"

const RANGE = 60 // dB
const { trackId, withMark } = defineProps<{ trackId: number; withMark?: boolean }>()
const { player } = useStudio()
const meter = useTemplateRef("meter")
const isInView = ref(false)
const hasClipped = ref(false)
const observer = new IntersectionObserver((entries) => (isInView.value = entries.at(-1)!.isIntersecting))
const own = computed(() =>
  isInView.value || withMark ? player.levels.value?.strips.find(([id]) => id === trackId) : undefined,
)
const peak = computed(() => (own.value ? Math.max(own.value[1], own.value[3]) : 0))
// A meter that is silent or out of view costs nothing.
const levels = computed(() => (isInView.value && peak.value > 10 ** (-RANGE / 20) ? own.value : undefined))

/** How much of the meter an amplitude leaves dark. */
const dark = (amplitude = 0) => `scaleY(${Math.min(1, Math.max(0, (-20 * Math.log10(amplitude)) / RANGE))})`

watch(peak, (now) => (hasClipped.value ||= now > 1))
onMounted(() => observer.observe(meter.value!))
onUnmounted(() => observer.disconnect())
</script>

<template>
  <div ref="meter" class="meter">
    <button
      v-if="withMark"
      :class="{ lit: hasClipped }"
      :aria-label="t(hasClipped ? 'mixer.clipped' : 'mixer.notClipped')"
      :title="t(hasClipped ? 'mixer.clipped' : 'mixer.notClipped')"
      :disabled="!hasClipped"
      @click="hasClipped = false"
    />
    <div v-for="side in [1, 3]" :key="side" class="side">
      <template v-if="levels">
        <b />
        <i class="rms" :style="{ transform: dark(levels[side + 1]) }" />
        <i :style="{ transform: dark(levels[side]) }" />
      </template>
    </div>
  </div>
</template>

<style scoped>
.meter {
  display: grid;
  grid-template: auto 1fr / 1fr 1fr;
  column-gap: 1px;
}
button {
  grid-column: span 2;
  height: 7px;
  margin-bottom: 2px;
  padding: 0;
  border-radius: 1px;
  background: var(--sunken);
  opacity: 1;
}
button.lit {
  background: var(--bad);
}
.side {
  position: relative;
  grid-row: 2;
  background: var(--sunken);
}
b,
i {
  position: absolute;
  inset: 0;
}
b {
  background: linear-gradient(var(--bad) 3%, var(--warn) 8% 18%, var(--good) 30%);
}
i {
  background: var(--sunken);
  transform-origin: top;
  will-change: transform;
}
.rms {
  opacity: 0.45;
}
</style>
