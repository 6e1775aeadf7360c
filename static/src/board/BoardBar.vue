<script setup lang="ts">
import { PanelLeft, Pause, Pin, Play, SquarePen, StickyNote, Undo2 } from "@lucide/vue"
import { computed, defineAsyncComponent, ref, watchEffect } from "vue"
import AccountMenu from "@/account/AccountMenu.vue"
import { api, data } from "@/api/client"
import { cued, deckOf, openDeck } from "@/audio/stage"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import logo from "@/ui/logo.svg"
import { openMenu } from "@/ui/menu"
import PageLink from "@/ui/PageLink.vue"
import { useBoard } from "./board"

const SongPicker = defineAsyncComponent(() => import("./SongPicker.vue"))

const showsRail = defineModel<boolean>("showsRail")
const board = useBoard()
const { editor } = board
const player = computed(() => deckOf(editor.id)?.player)
const isPlaying = computed(() => player.value?.isPlaying.value)
const [isMeasuring, isPicking] = [ref(false), ref(false)]
const title = computed(() => (editor.song.isLoaded ? editor.song.head.title : ""))
const status = computed(() => {
  const { state = "ready", progress = 0, detail } = player.value?.host.value ?? {}
  if (!editor.isOnline.value) return t("status.unreachable")
  if (state !== "ready") return t(`status.host.${state}`, { percent: Math.round(progress * 100), detail })
  return isMeasuring.value ? t("chat.working") : ""
})

function play() {
  const { player, auditioned } = openDeck(editor.id)
  if (isPlaying.value) return player.pause()
  ;[auditioned.value, cued.value] = [null, undefined]
  player.playFrom(0)
}

async function measure() {
  const revision = editor.number
  isMeasuring.value = true
  const report = await data(api.POST("/api/projects/{id}/listen", { params: editor.params, body: {} })).finally(
    () => (isMeasuring.value = false),
  )
  board.add({ kind: "report", revision, report })
}

const more = (event: MouseEvent) =>
  openMenu(event, [
    { label: t("board.brief"), run: () => board.add({ kind: "brief" }, "brief") },
    { label: t("board.pickSong"), run: () => (isPicking.value = true) },
    { label: t("listen.song"), run: measure, disabled: isMeasuring.value },
  ])

watchEffect(() => (document.title = `${title.value} · ${t("page.board")} · ATRI`))
</script>

<template>
  <header class="bar">
    <PageLink to="/projects" class="wide"><img :src="logo" :alt="t('projects.all')" width="26" height="26" /></PageLink>
    <IconButton :icon="PanelLeft" :label="t('board.rail')" :pressed="showsRail" @click="showsRail = !showsRail" />
    <h1 class="clipped wide">{{ title || t("page.board") }}</h1>
    <PageLink :to="`/studio/${editor.id}`" class="tab">{{ t("board.studio") }}</PageLink>
    <IconButton
      :icon="isPlaying ? Pause : Play"
      :label="t(isPlaying ? 'transport.pause' : 'board.playSong')"
      @click="play"
    />
    <IconButton :icon="Undo2" :label="t('board.undo')" @click="editor.undo()" />
    <span class="grow clipped dim small" role="status" :data-saved="board.layout.isSaved.value">{{ status }}</span>
    <button class="filled" :aria-label="t('chat.new')" :title="`${t('chat.new')} (C)`" @click="board.newChat">
      <SquarePen :size="16" aria-hidden="true" /><span class="wide">{{ t("chat.new") }}</span>
    </button>
    <IconButton
      :icon="StickyNote"
      :label="t('board.newNote')"
      keys="N"
      @click="board.add({ kind: 'note', text: '' })"
    />
    <IconButton :icon="Pin" :label="t('board.add')" aria-haspopup="menu" @click="more" />
    <SongPicker v-if="isPicking" @close="isPicking = false" />
    <AccountMenu />
  </header>
</template>

<style scoped>
header {
  flex-wrap: nowrap;
  min-height: 45px;
}
img {
  display: block;
}
h1 {
  padding: 0 6px;
  font-size: 14px;
}
@media (max-width: 760px) {
  .wide {
    display: none;
  }
}
</style>
