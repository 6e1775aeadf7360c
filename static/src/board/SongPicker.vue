<script setup lang="ts">
import { t } from "@/i18n"
import { artistsOf, type Song } from "@/music/songs"
import SongDialog from "@/studio/listen/SongDialog.vue"
import { useBoard } from "./board"

const emit = defineEmits<{ close: [] }>()
const board = useBoard()

function pin(song: Song) {
  const name = [artistsOf(song), song.title].filter(Boolean).join(" – ")
  emit("close")
  board.add({ kind: "reference", song: song.id, name }, `song ${song.id}`)
}
</script>

<template>
  <SongDialog v-slot="{ song }" @close="emit('close')">
    <button class="filled" @click="pin(song)">{{ t("board.pin") }}</button>
  </SongDialog>
</template>
