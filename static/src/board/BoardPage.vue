<script setup lang="ts">
import { parts } from "@/route"
import BoardView from "./BoardView.vue"
</script>

<template>
  <BoardView :key="parts[1]" :project-id="Number(parts[1]) || 0" />
</template>
