<script setup lang="ts">
import { ref, watch } from "vue"
import { t } from "@/i18n"
import type { Editor } from "@/song/editor"

const { editor } = defineProps<{ editor: Editor }>()
const { song } = editor
const draft = ref(song.head.brief)

// Someone else's change must not take away what is being typed.
watch(
  () => song.head.brief,
  (brief, before) => draft.value === before && (draft.value = brief),
)
</script>

<template>
  <div class="brief">
    <textarea
      v-model="draft"
      class="own"
      rows="6"
      :aria-label="t('chat.brief')"
      :placeholder="t('chat.briefHint')"
      @change="editor.edit({ op: 'update_song', brief: draft })"
    />
  </div>
</template>

<style scoped>
.brief {
  padding: 8px;
  border-bottom: var(--edge);
}
textarea {
  display: block;
  width: 100%;
  resize: vertical;
}
</style>
