<script setup lang="ts">
import { ref } from "vue"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { artistsOf, songPage, type Song } from "@/music/songs"
import ModalDialog from "@/ui/ModalDialog.vue"
import { useBoard } from "./board"

const emit = defineEmits<{ close: [] }>()
const board = useBoard()
const search = ref("")
const [found] = loading(() => songPage({ search: search.value }, 0), search)
const nameOf = (song: Song) => [artistsOf(song), song.title].filter(Boolean).join(" – ")

function pin(song: Song) {
  emit("close")
  board.add({ kind: "reference", song: song.id, name: nameOf(song) }, `song ${song.id}`)
}
</script>

<template>
  <ModalDialog :title="t('board.reference')" @close="emit('close')">
    <input
      v-model="search"
      type="search"
      maxlength="200"
      :aria-label="t('action.search')"
      :placeholder="t('action.search')"
    />
    <div class="column songs">
      <button v-for="song in found?.items" :key="song.id" @click="pin(song)">
        <span class="grow clipped">{{ nameOf(song) }}</span>
      </button>
      <p v-if="found?.total === 0" class="empty">{{ t("board.noSongs") }}</p>
    </div>
  </ModalDialog>
</template>

<style scoped>
.songs {
  height: 50vh;
  overflow-y: auto;
}
button {
  text-align: left;
}
</style>
