<script setup lang="ts">
import { inOwnLanguage } from "@/i18n/refusals"

defineProps<{ lines: string[] }>()
</script>

<template>
  <div class="stack" role="status">
    <p v-for="line in lines" :key="line" class="words">{{ inOwnLanguage(line) }}</p>
  </div>
</template>
