<script setup lang="ts">
import { api, data, type Schemas } from "@/api/client"
import { t, when } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import { kindOf, titleOf } from "./words"

defineProps<{ memory: Schemas["MemoryOverview"] }>()
const emit = defineEmits<{ changed: [] }>()
const run = () => data(api.POST("/api/memory/queue"))
const discard = () => data(api.DELETE("/api/memory/queue")).then(() => emit("changed"))
</script>

<template>
  <div class="row wraps">
    <h2 class="grow">{{ t("memory.queue") }}</h2>
    <button v-if="memory.queue.dead" class="filled" @click="discard">{{ t("memory.discard") }}</button>
    <button class="filled" :disabled="!Object.values(memory.queue).some(Boolean)" @click="run">
      {{ t("memory.run") }}
    </button>
  </div>
  <dl>
    <div
      v-for="(count, name) in { items: memory.counts.items, embedded: memory.counts.embedded, ...memory.queue }"
      :key="name"
      class="box"
    >
      <dt class="dim small">{{ t(`memory.${name}`) }}</dt>
      <dd>{{ count.toLocaleString() }}</dd>
    </div>
  </dl>
  <p class="dim words">
    {{ t(memory.embedder ? "memory.byMeaning" : "memory.byKeywords", { model: memory.embedder }) }}
  </p>
  <template v-for="(failures, state) in { dead: memory.dead_letters, retrying: memory.retrying }" :key="state">
    <div v-for="{ kind, error, count } in failures" :key="kind + error" class="box words">
      <h3>{{ t(`memory.${state}`) }}: {{ kindOf(kind) }} × {{ count }}</h3>
      <p class="bad">{{ inOwnLanguage(error) }}</p>
    </div>
  </template>
  <h2>{{ t("memory.events") }}</h2>
  <p v-if="!memory.events.length" class="dim">{{ t("memory.noEvents") }}</p>
  <ul class="plain stack">
    <li v-for="{ id, kind, about, subject, created } in memory.events" :key="id" class="row">
      <span class="badge">{{ kindOf(kind) }}</span>
      <span class="grow clipped">{{ about ?? titleOf(subject) }}</span>
      <span class="dim small">{{ when(created) }}</span>
    </li>
  </ul>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(110px, 1fr));
  gap: 8px;
}
dd {
  font-size: 20px;
}
</style>
