<script setup lang="ts">
import { go } from "@/route"

defineProps<{ to: string; current?: boolean }>()
</script>

<template>
  <a :href="to" :aria-current="current ? 'page' : undefined" @click.exact.prevent="go(to)"><slot /></a>
</template>

<style scoped>
.tab {
  flex: none;
  padding: 5px 10px;
  border-radius: var(--radius);
  color: var(--text);
  text-decoration: none;
  white-space: nowrap;
}
.tab:hover {
  background: var(--hover);
}
.tab[aria-current] {
  background: var(--wash);
  color: var(--accent);
}
</style>
