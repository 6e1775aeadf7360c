<script setup lang="ts">
import { Plus } from "@lucide/vue"
import { computed, ref, watch } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { go, parts } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import PageFrame from "@/ui/PageFrame.vue"
import PageLink from "@/ui/PageLink.vue"
import SearchBox from "@/ui/SearchBox.vue"
import { newPlaylist } from "./menus"
import MusicView from "./MusicView.vue"
import { revision } from "./songs"

const SEARCHED = ["songs", "albums", "artists", "folders"]
const LISTS = [...SEARCHED, "favourites", "history"]
const id = computed(() => Number(parts.value[2]) || undefined)
const kind = computed(() => [...LISTS, id.value && "playlists"].find((each) => each === parts.value[1]) || "songs")
const search = ref("")
const isSearched = computed(() => SEARCHED.includes(kind.value) && !id.value)
const [playlists] = loading(() => data(api.GET("/api/library/playlists")), revision)

watch(isSearched, (is) => is || (search.value = ""))
watch(search, (words) => words && !isSearched.value && go("/music/songs"))
</script>

<template>
  <PageFrame>
    <div class="music grow">
      <aside class="column">
        <SearchBox v-model="search" words="music.search" />
        <nav :aria-label="t('music.lists')">
          <PageLink v-for="name in LISTS" :key="name" :to="`/music/${name}`" class="tab" :current="name === kind">
            {{ t(`music.${name}`) }}
          </PageLink>
          <div class="row heading">
            <h2 class="grow dim">{{ t("music.playlists") }}</h2>
            <IconButton
              :icon="Plus"
              :label="t('music.newPlaylist')"
              @click="newPlaylist().then((made) => made && go(`/music/playlists/${made.id}`))"
            />
          </div>
          <PageLink
            v-for="list in playlists"
            :key="list.id"
            :to="`/music/playlists/${list.id}`"
            class="tab clipped"
            :current="kind === 'playlists' && list.id === id"
          >
            {{ list.name }}
          </PageLink>
        </nav>
      </aside>
      <MusicView
        :id="id"
        :key="`${kind} ${id}`"
        :kind="kind"
        :search="search.trim()"
        :playlist="kind === 'playlists' ? playlists?.find((list) => list.id === id) : undefined"
      />
    </div>
  </PageFrame>
</template>

<style scoped>
.music {
  display: flex;
}
aside {
  flex: none;
  gap: 8px;
  width: 200px;
  padding: 12px 8px;
  border-right: var(--edge);
}
input {
  flex: none;
}
nav {
  display: flex;
  flex-direction: column;
  gap: 2px;
  overflow: auto;
}
.heading {
  flex: none;
  margin-top: 10px;
  padding-left: 10px;
}
@media (max-width: 760px) {
  .music {
    flex-direction: column;
  }
  aside {
    width: auto;
    padding: 8px;
    border-right: 0;
    border-bottom: var(--edge);
  }
  input {
    height: 36px;
    font-size: 16px;
  }
  nav {
    flex-flow: row wrap;
    max-height: 92px;
  }
  .heading {
    margin: 0;
  }
}
</style>
