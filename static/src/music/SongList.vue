<script setup lang="ts">
import { ref } from "vue"
import { api, data } from "@/api/client"
import { onNews } from "@/api/news"
import { t } from "@/i18n"
import { openSongMenu, orderItems } from "./menus"
import PagedList from "./PagedList.vue"
import type { Control } from "./player"
import SongRow from "./SongRow.vue"
import { idsOf, MOST_QUEUED, songPage, type Choice, type Song } from "./songs"

const { choice, control } = defineProps<{ choice: Choice; control: Control; current: number | null }>()
const total = defineModel<number>("total")
const plays = ref(0)
onNews("history", () => choice.own === "history" && plays.value++)

/** The rest of the list follows it. */
async function play(song: Song, index: number) {
  const offset = index < MOST_QUEUED / 2 ? 0 : index - 100
  const ids = await idsOf(choice, { offset })
  const place = ids[index - offset] === song.id ? index - offset : ids.indexOf(song.id)
  control("play", place < 0 ? { ids: [song.id], index: 0 } : { ids, index: place })
}

function menu(event: MouseEvent, song: Song, index: number) {
  const params = { path: { id: choice.playlist! } }
  const move = (to: number | null) =>
    data(api.POST("/api/library/playlists/{id}/move", { params, body: { index, song: song.id, to } }))
  openSongMenu(event, control, song, choice.playlist ? orderItems(index, total.value!, move) : [])
}
</script>

<template>
  <PagedList
    v-slot="{ item, index }"
    v-model:total="total"
    :fetch="(offset) => songPage(choice, offset)"
    :source="JSON.stringify(choice)"
    :version="plays"
    :height="46"
    :label="t('music.songs')"
  >
    <SongRow
      :song="item"
      :is-current="item.id === current"
      :is-numbered="!!choice.album"
      @play="play(item, index)"
      @menu="menu($event, item, index)"
    />
  </PagedList>
</template>
