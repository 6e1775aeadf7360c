<script setup lang="ts">
import { Bookmark, Bot, Redo2, Undo2, User } from "@lucide/vue"
import { ref, watch } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t, te, when } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { ask } from "@/ui/prompt"
import { useStudio } from "./studio"

const { editor } = useStudio()
const { params } = editor
const history = ref<Schemas["History"]>()
const limit = ref(100)

async function load() {
  history.value = await data(
    api.GET("/api/projects/{id}/history", { params: { ...params, query: { limit: limit.value } } }),
  )
}

async function nameVersion() {
  const name = await ask(t("history.versionName"))
  if (name) await data(api.POST("/api/projects/{id}/versions", { params, body: { name } })).then(load)
}

function restore(version_id: number) {
  editor.request((key) =>
    data(
      api.POST("/api/projects/{id}/versions/{version_id}/restore", {
        params: { path: { ...params.path, version_id } },
        body: { key },
      }),
    ),
  )
}

watch(
  [editor.revision, limit],
  (_, __, onCleanup) => {
    const timer = setTimeout(load, 120)
    onCleanup(() => clearTimeout(timer))
  },
  { immediate: true },
)
</script>

<template>
  <section class="column history" :aria-label="t('panel.history')">
    <header class="bar">
      <h2 class="grow">{{ t("panel.history") }}</h2>
      <button class="filled" @click="nameVersion"><Bookmark :size="14" />{{ t("history.nameVersion") }}</button>
    </header>
    <ul v-if="history" class="plain grow" tabindex="0">
      <li v-for="version in history.versions" :key="`version ${version.id}`" class="row">
        <Bookmark :size="15" class="version" aria-hidden="true" />
        <div class="grow">
          <p class="clipped">{{ version.name }}</p>
          <p class="dim small">{{ when(version.created) }}</p>
        </div>
        <button @click="restore(version.id)">{{ t("action.restore") }}</button>
      </li>
      <li v-for="step in history.steps" :key="step.id" class="row" :class="{ undone: step.undone }">
        <component :is="step.agent ? Bot : User" :size="15" class="dim" aria-hidden="true" />
        <div class="grow">
          <p class="clipped label" :title="step.label">
            {{ te(`op.${step.label}`) ? t(`op.${step.label}`) : step.label }}
          </p>
          <p class="dim small clipped">
            {{ [step.agent || step.author, step.tracks.join(", "), when(step.created)].filter(Boolean).join(" · ") }}
          </p>
        </div>
        <IconButton
          v-if="step.undoable"
          :icon="step.undone ? Redo2 : Undo2"
          :label="t(step.undone ? 'history.redo' : 'history.undo')"
          @click="(step.undone ? editor.redo : editor.undo)(step.id)"
        />
      </li>
      <li v-if="history.steps.length === limit">
        <button @click="limit += 200">{{ t("history.older") }}</button>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.history {
  background: var(--panel);
}
ul {
  overflow-y: auto;
}
li {
  gap: 10px;
  padding: 5px 8px 5px 12px;
  border-bottom: 1px solid var(--faint);
}
svg {
  flex: none;
}
.version {
  color: var(--accent);
}
.undone .label {
  color: var(--dim);
  text-decoration: line-through;
}
</style>
