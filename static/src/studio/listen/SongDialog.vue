<script setup lang="ts">
import { ref } from "vue"
import { account } from "@/account/account"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import { artistsOf, clock, songPage } from "@/music/songs"
import { go } from "@/route"
import ModalDialog from "@/ui/ModalDialog.vue"
import SearchBox from "@/ui/SearchBox.vue"

/** Finds a song of the library. The slot holds the buttons for each. */
const search = ref("")
const [found] = loading(() => songPage({ search: search.value }, 0), search)
</script>

<script lang="ts">
addWords("reference", {
  title: ["A song from the library", "从音乐库选择歌曲"],
})
</script>

<template>
  <ModalDialog :title="t('reference.title')" :width="620">
    <SearchBox v-model="search" words="music.search" />
    <ul class="plain">
      <li v-for="song in found?.items" :key="song.id" class="row">
        <span class="column grow">
          <span class="clipped">{{ song.title }}</span>
          <span class="clipped dim small">{{
            [artistsOf(song), clock(Math.round(song.seconds))].filter(Boolean).join(" · ")
          }}</span>
        </span>
        <slot :song="song" />
      </li>
      <li v-if="found?.total === 0" class="empty">
        <p>{{ t(search ? "music.noMatch" : account?.is_owner ? "music.noSongs" : "music.noSongsMember") }}</p>
        <button v-if="!search && account?.is_owner" class="primary" @click="go('/settings/folders')">
          {{ t("music.addFolder") }}
        </button>
      </li>
    </ul>
  </ModalDialog>
</template>

<style scoped>
ul {
  height: 50vh;
  overflow-y: auto;
}
li {
  min-height: 42px;
}
</style>
