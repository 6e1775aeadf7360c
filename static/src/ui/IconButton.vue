<script setup lang="ts">
import type { Component } from "vue"

withDefaults(defineProps<{ icon: Component; label: string; keys?: string; pressed?: boolean }>(), {
  pressed: undefined,
})
</script>

<template>
  <button type="button" :aria-label="label" :title="keys ? `${label} (${keys})` : label" :aria-pressed="pressed">
    <component :is="icon" :size="16" aria-hidden="true" />
  </button>
</template>

<style scoped>
button {
  width: 28px;
  padding: 0;
}
</style>
