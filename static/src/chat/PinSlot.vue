<script setup lang="ts">
import { inject } from "vue"
import type { Schemas } from "@/api/client"
import { PINNER } from "./place"

/** Where a page that can pin parts of a chat puts its button. `name` tells this part from the others. */
defineProps<{ name: string; content: Schemas["Block"]["content"] }>()
const pinner = inject(PINNER, undefined)
</script>

<template>
  <component :is="pinner" v-if="pinner" :name="name" :content="content" />
</template>
