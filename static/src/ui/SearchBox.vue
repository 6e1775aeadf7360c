<script setup lang="ts">
import { t } from "@/i18n"

const { words = "action.search" } = defineProps<{ words?: string }>()
const text = defineModel<string>({ required: true })
</script>

<template>
  <input v-model="text" type="search" maxlength="200" :aria-label="t(words)" :placeholder="t(words)" />
</template>
