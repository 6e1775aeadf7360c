<script setup lang="ts">
import { ref } from "vue"
import { t } from "@/i18n"
import { clock } from "./songs"

defineProps<{ position: number; seconds: number }>()
const emit = defineEmits<{ seek: [seconds: number] }>()
const held = ref<number>()
const valueOf = ({ target }: Event) => (target as HTMLInputElement).valueAsNumber
</script>

<template>
  <div class="row dim small seek">
    <span>{{ clock(held ?? position) }}</span>
    <input
      type="range"
      class="grow"
      step="any"
      :max="seconds"
      :value="held ?? position"
      :aria-label="t('music.seek')"
      :aria-valuetext="clock(position)"
      @input="held = valueOf($event)"
      @change="(emit('seek', valueOf($event)), (held = undefined))"
    />
    <span>{{ clock(Math.round(seconds)) }}</span>
  </div>
</template>

<style scoped>
.seek {
  gap: 8px;
}
</style>
