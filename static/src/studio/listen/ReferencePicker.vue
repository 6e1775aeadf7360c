<script setup lang="ts">
import { X } from "@lucide/vue"
import { ref } from "vue"
import { account } from "@/account/account"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import { setReference } from "@/music/menus"
import { artistsOf, clock, songPage } from "@/music/songs"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import ModalDialog from "@/ui/ModalDialog.vue"
import { useStudio } from "../studio"

const { editor, player, song, heard } = useStudio()
const emit = defineEmits<{ changed: [] }>()
const { params } = editor
const [isOpen, isBusy, search] = [ref(false), ref(false), ref("")]
const [reference, load] = loading(() => data(api.GET("/api/library/projects/{id}/reference", { params })), heard)
const [found] = loading(async () => (isOpen.value ? songPage({ search: search.value }, 0) : undefined), search, isOpen)

async function doing(work: Promise<unknown>) {
  ;[isBusy.value, isOpen.value] = [true, false]
  await work.then(load).finally(() => (isBusy.value = false))
}

async function choose(id: number | null) {
  await doing(id ? setReference(editor.id, id) : data(api.DELETE("/api/library/projects/{id}/reference", { params })))
  if (id || heard.value) emit("changed")
}

function addClip(id: number) {
  const body = { song: id, start: song.bars.at(player.tick.value).start }
  return doing(data(api.POST("/api/library/projects/{id}/clips", { params, body })))
}
</script>

<script lang="ts">
addWords("reference", {
  choose: ["Choose a reference…", "选择参考曲…"],
  chosen: ["Reference: {name}", "参考曲：{name}"],
  remove: ["Compare with no song", "不再与参考曲比较"],
  title: ["A song from the library", "从音乐库选择歌曲"],
  use: ["Compare with it", "设为参考曲"],
  clip: ["Add as a clip", "加入为片段"],
  dashed: ["Dashed: {name}", "虚线：{name}"],
})
</script>

<template>
  <div class="row">
    <button class="filled name" :disabled="isBusy" @click="isOpen = true">
      <span class="clipped">
        {{ isBusy ? t("chat.working") : reference ? t("reference.chosen", reference.levels) : t("reference.choose") }}
      </span>
    </button>
    <IconButton v-if="reference" :icon="X" :label="t('reference.remove')" @click="choose(null)" />
    <ModalDialog v-if="isOpen" :title="t('reference.title')" :width="620" @close="isOpen = false">
      <input
        v-model="search"
        type="search"
        maxlength="200"
        :aria-label="t('music.search')"
        :placeholder="t('music.search')"
      />
      <ul class="plain">
        <li v-for="each in found?.items" :key="each.id" class="row">
          <span class="column grow">
            <span class="clipped">{{ each.title }}</span>
            <span class="clipped dim small">{{
              [artistsOf(each), clock(Math.round(each.seconds))].filter(Boolean).join(" · ")
            }}</span>
          </span>
          <button class="filled" @click="choose(each.id)">{{ t("reference.use") }}</button>
          <button @click="addClip(each.id)">{{ t("reference.clip") }}</button>
        </li>
        <li v-if="found?.total === 0" class="empty">
          <p>{{ t(search ? "music.noMatch" : account?.is_owner ? "music.noSongs" : "music.noSongsMember") }}</p>
          <button v-if="!search && account?.is_owner" class="primary" @click="go('/settings/folders')">
            {{ t("music.addFolder") }}
          </button>
        </li>
      </ul>
    </ModalDialog>
  </div>
</template>

<style scoped>
.name {
  flex: initial;
  max-width: 300px;
}
ul {
  height: 50vh;
  overflow-y: auto;
}
li {
  min-height: 42px;
}
</style>
