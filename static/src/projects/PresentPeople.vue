<script setup lang="ts">
import { t } from "@/i18n"
import "./words"

const MOST = 3
defineProps<{ names: string[] }>()
const hue = (name: string) => [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 360, 0)
</script>

<template>
  <span
    v-if="names.length"
    class="people"
    role="img"
    :aria-label="t('sharing.here', { names: names.join(', ') })"
    :title="t('sharing.here', { names: names.join(', ') })"
  >
    <span v-for="name in names.slice(0, MOST)" :key="name" :style="{ background: `hsl(${hue(name)} 45% 32%)` }">
      {{ [...name][0].toUpperCase() }}
    </span>
    <span v-if="names.length > MOST">{{ `+${names.length - MOST}` }}</span>
  </span>
</template>

<style scoped>
.people {
  display: flex;
  padding-left: 6px;
}
.people span {
  display: grid;
  place-items: center;
  width: 24px;
  height: 24px;
  margin-left: -6px;
  border: 2px solid var(--panel);
  border-radius: 50%;
  background: #555;
  color: white;
  font-size: 11px;
}
</style>
