<script setup lang="ts">
import { CornerLeftUp, Ellipsis, Play, Shuffle } from "@lucide/vue"
import { computed, ref } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { ask } from "@/ui/prompt"
import CoverArt from "./CoverArt.vue"
import GroupList from "./GroupList.vue"
import { openListMenu } from "./menus"
import { control, state } from "./player"
import SongList from "./SongList.vue"
import { idsOf, revision, type Choice } from "./songs"

/** One list of the Music page, or one album, artist, folder or playlist. */
const { kind, id, search, playlist } = defineProps<{
  kind: string
  id?: number
  search: string
  playlist?: Schemas["PlaylistOut"]
}>()
const groupKind = (["albums", "artists", "folders"] as const).find((each) => each === kind)
const own = (["favourites", "history"] as const).find((each) => each === kind)
const [songs, groups] = [ref<number>(), ref<number>()]
const [group] = loading(async () => {
  if (groupKind && id)
    return (await api.GET("/api/library/groups/{kind}/{id}", { params: { path: { kind: groupKind, id } } })).data
}, revision)
const choice = computed<Choice | undefined>(() =>
  id ? { [kind.slice(0, -1)]: id } : groupKind ? undefined : own ? { own } : { search },
)
const inside = !id ? groupKind : ({ artists: "albums", folders: "folders" } as const)[kind]
const title = computed(() => (id ? (playlist ?? group.value)?.name : t(`music.${kind}`)))
const about = computed(() => {
  const { artist = "", year = 0 } = group.value ?? {}
  const count = songs.value && t("music.count", { shown: songs.value.toLocaleString() }, songs.value)
  const found = search && songs.value === 1000 ? t("music.best") : count
  return [artist ?? t("music.various"), year, found].filter(Boolean).join(" · ")
})
const isEmpty = computed(() => (!choice.value || songs.value === 0) && (!inside || groups.value === 0))
const emptiness = computed(() => {
  if (search) return "noMatch"
  const words = {
    favourites: "noFavourites",
    history: "noHistory",
    playlists: "noEntries",
    albums: "noTags",
    artists: "noTags",
  }
  return words[kind as "history"] ?? (account.value?.is_owner ? "noSongs" : "noSongsMember")
})
const all = (shuffle = false) => idsOf(choice.value!, { deep: true, shuffle })

async function playAll(shuffle: boolean) {
  const ids = await all(shuffle && (songs.value ?? 0) > 10_000)
  control("play", { ids, index: shuffle ? Math.floor(Math.random() * ids.length) : 0, shuffle })
}

function more(event: MouseEvent) {
  const params = { path: { id: id! } }
  async function rename() {
    const name = await ask(t("music.playlistName"), playlist!.name)
    if (name) await data(api.PUT("/api/library/playlists/{id}", { params, body: { name } }))
    revision.value++
  }
  async function remove() {
    if (!confirm(t("action.sure", playlist!))) return
    await data(api.DELETE("/api/library/playlists/{id}", { params }))
    go("/music")
    revision.value++
  }
  openListMenu(event, control, all, [
    playlist && { label: t("action.rename"), run: rename },
    playlist && { label: t("action.remove"), run: remove },
    own === "history" && { label: t("music.clearHistory"), run: () => data(api.DELETE("/api/library/history")) },
  ])
}
</script>

<template>
  <main class="column grow">
    <header class="row wraps">
      <CoverArt
        v-if="kind === 'albums' && group"
        :song="{ id: group.cover ?? 0, has_cover: !!group.cover }"
        size="medium"
        class="art"
      />
      <IconButton
        v-if="kind === 'folders' && id"
        :icon="CornerLeftUp"
        :label="t('music.up')"
        @click="go(`/music/folders/${group?.parent || ''}`)"
      />
      <div class="names">
        <h1 class="clipped">{{ title ?? t(`music.${kind}`) }}</h1>
        <p class="dim clipped">{{ about }}</p>
      </div>
      <div v-if="choice" class="row">
        <button class="primary" :disabled="isEmpty" @click="playAll(false)">
          <Play :size="14" aria-hidden="true" />{{ t("music.playAll") }}
        </button>
        <IconButton :icon="Shuffle" :label="t('music.shuffleAll')" :disabled="isEmpty" @click="playAll(true)" />
        <IconButton :icon="Ellipsis" :label="t('action.moreFor', { name: title })" aria-haspopup="menu" @click="more" />
      </div>
    </header>
    <div v-if="isEmpty" class="empty">
      <p>{{ t(`music.${emptiness}`) }}</p>
      <button v-if="emptiness === 'noSongs'" class="primary" @click="go('/settings/folders')">
        {{ t("music.addFolder") }}
      </button>
    </div>
    <GroupList
      v-if="inside"
      v-show="groups !== 0"
      v-model:total="groups"
      :kind="inside"
      :search="search"
      :parent="id"
      :class="songs ? 'above' : 'grow'"
    />
    <SongList
      v-if="choice"
      v-show="songs !== 0"
      v-model:total="songs"
      :choice="choice"
      :control="control"
      :current="state.song"
      class="grow"
    />
  </main>
</template>

<style scoped>
main {
  padding: 0 8px;
}
header {
  flex: none;
  gap: 8px 14px;
  padding: 14px 8px 10px;
}
.names {
  flex: 1 1 140px;
  min-width: 0;
}
.art {
  width: 96px;
}
.above {
  flex: none;
  max-height: 40%;
  border-bottom: var(--edge);
}
</style>
