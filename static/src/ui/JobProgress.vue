<script setup lang="ts">
import type { Job } from "@/api/jobs"
import { t } from "@/i18n"
import ReportLines from "./ReportLines.vue"

defineProps<{ job: Job }>()
const emit = defineEmits<{ cancel: [] }>()
</script>

<template>
  <div v-if="job.state === 'running'" class="row">
    <progress class="grow" :value="job.progress" :aria-label="t('chat.working')" />
    <button class="filled" @click="emit('cancel')">{{ t("action.cancel") }}</button>
  </div>
  <ReportLines v-else :lines="job.report" :class="{ bad: job.state === 'failed' }" />
</template>
