<script setup lang="ts">
import { FileDiff } from "@lucide/vue"
import { computed } from "vue"
import { fileAddress } from "@/files/addresses"
import PageLink from "@/ui/PageLink.vue"

const { path, diff } = defineProps<{ path: string; diff: string }>()
const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "dim" }
const lines = computed(() => (diff ? diff.split("\n") : []))
const count = (sign: string) => sign + lines.value.filter((line) => line[0] === sign).length
</script>

<template>
  <figure :aria-label="path">
    <figcaption class="row">
      <FileDiff :size="14" class="dim" aria-hidden="true" />
      <PageLink :to="fileAddress(path)" class="grow clipped">{{ path }}</PageLink>
      <span class="dim">{{ count("+") }} {{ count("-") }}</span>
    </figcaption>
    <div v-if="diff" class="code lines" tabindex="0">
      <div v-for="(line, at) in lines" :key="at" :class="KINDS[line[0]]">{{ line }}</div>
    </div>
  </figure>
</template>

<style scoped>
figure {
  overflow: hidden;
  border: var(--edge);
  border-radius: var(--radius);
  background: var(--back);
  font-size: 12px;
}
figcaption {
  gap: 6px;
  padding: 5px 8px;
}
.lines {
  max-height: 240px;
  overflow-y: auto;
  border-top: var(--edge);
}
.lines div {
  padding: 0 8px;
}
.added {
  background: color-mix(in srgb, var(--good) 18%, transparent);
}
.removed {
  background: color-mix(in srgb, var(--bad) 18%, transparent);
}
</style>
