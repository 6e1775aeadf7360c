<script setup lang="ts">
import { Folder, MicVocal } from "@lucide/vue"
import { api, data } from "@/api/client"
import { t } from "@/i18n"
import PageLink from "@/ui/PageLink.vue"
import CoverArt from "./CoverArt.vue"
import PagedList from "./PagedList.vue"

const { kind, search, parent } = defineProps<{
  kind: "albums" | "artists" | "folders"
  search: string
  parent?: number
}>()
const total = defineModel<number>("total")
const fetch = (offset: number) =>
  data(api.GET("/api/library/groups/{kind}", { params: { path: { kind }, query: { search, parent, offset } } }))
</script>

<template>
  <PagedList
    v-slot="{ item }"
    v-model:total="total"
    :fetch="fetch"
    :source="`${kind} ${parent} ${search}`"
    :height="42"
    :tile="kind === 'albums' ? 160 : 0"
    :label="t(`music.${kind}`)"
  >
    <PageLink v-if="kind === 'albums'" :to="`/music/albums/${item.id}`" class="column">
      <CoverArt :song="{ id: item.cover ?? 0, has_cover: !!item.cover }" size="medium" />
      <span class="clipped name">{{ item.name }}</span>
      <span class="clipped dim small">
        {{ [item.artist ?? t("music.various"), item.year].filter(Boolean).join(" · ") }}
      </span>
    </PageLink>
    <PageLink v-else :to="`/music/${kind}/${item.id}`" class="row">
      <component :is="kind === 'folders' ? Folder : MicVocal" :size="18" class="dim" aria-hidden="true" />
      <span class="clipped grow">{{ item.name }}</span>
      <span v-if="item.songs" class="dim">{{
        t("music.count", { shown: item.songs.toLocaleString() }, item.songs)
      }}</span>
    </PageLink>
  </PagedList>
</template>

<style scoped>
a {
  height: 100%;
  padding: 8px;
  border-radius: 8px;
  color: inherit;
  text-decoration: none;
}
a:hover {
  background: var(--faint);
}
.row {
  gap: 12px;
  padding: 0 16px;
}
.name {
  margin-top: 6px;
  font-weight: 500;
}
</style>
