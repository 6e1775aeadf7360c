<script setup lang="ts">
import { t } from "@/i18n"
import type { Studio } from "@/studio/studio"
import CandidateCard from "./CandidateCard.vue"
import { useCandidates } from "./candidates"

const { studio } = defineProps<{ studio: Studio }>()
const candidates = useCandidates(studio.editor, () => studio)
</script>

<template>
  <ul v-if="candidates?.length" class="plain candidates" :aria-label="t('candidate.all')">
    <li v-for="candidate in candidates" :key="candidate.id">
      <CandidateCard :candidate="candidate" :editor="studio.editor" :studio="studio" />
    </li>
  </ul>
</template>

<style scoped>
.candidates {
  flex: none;
  max-height: 45%;
  overflow-y: auto;
  border-top: var(--edge);
}
li {
  border-bottom: var(--edge);
}
</style>
