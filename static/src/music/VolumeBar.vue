<script setup lang="ts">
import { Volume2 } from "@lucide/vue"
import { t } from "@/i18n"
import type { Control } from "./player"

defineProps<{ volume: number; control: Control }>()
</script>

<template>
  <div class="row dim">
    <Volume2 :size="16" aria-hidden="true" />
    <input
      type="range"
      class="grow"
      :value="Math.round(volume * 100)"
      :aria-label="t('music.volume')"
      @input="control('volume', ($event.target as HTMLInputElement).valueAsNumber / 100)"
    />
  </div>
</template>
