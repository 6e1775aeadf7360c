<script setup lang="ts">
import { Plus, Trash2 } from "@lucide/vue"
import { api, data, upload, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { pickFile } from "@/ui/prompt"

defineProps<{ memory: Schemas["MemoryOverview"] }>()

async function add() {
  const file = await pickFile("")
  if (file) await data(api.POST("/api/memory/documents", upload(file)))
}

const remove = (id: number, name: string) =>
  confirm(t("action.sure", { name })) && data(api.DELETE("/api/memory/documents/{id}", { params: { path: { id } } }))
</script>

<template>
  <div class="row">
    <button class="primary" @click="add"><Plus :size="15" />{{ t("memory.addDocument") }}</button>
  </div>
  <p v-if="!memory.documents.length" class="empty box">{{ t("memory.noDocuments") }}</p>
  <div v-for="{ id, name, characters } in memory.documents" :key="id" class="box row">
    <span class="grow clipped">{{ name }}</span>
    <span class="dim small">{{ t("memory.characters", { count: characters.toLocaleString() }) }}</span>
    <IconButton :icon="Trash2" :label="t('action.remove')" @click="remove(id, name)" />
  </div>
</template>
