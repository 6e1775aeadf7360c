<script setup lang="ts">
import { computed, ref } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { onNews } from "@/api/news"
import { t, when } from "@/i18n"
import { parts } from "@/route"
import PageFrame from "@/ui/PageFrame.vue"
import PageLink from "@/ui/PageLink.vue"
import DocumentList from "./DocumentList.vue"
import FactList from "./FactList.vue"
import MemoryActivity from "./MemoryActivity.vue"
import PageList from "./PageList.vue"
import { kindOf, titleOf } from "./words"

const TABS = ["facts", "pages", "documents", "activity"]
const tab = computed(() => (TABS.includes(parts.value[1]) ? parts.value[1] : TABS[0]))
const query = ref("")
const [memory, load] = loading(() => data(api.GET("/api/memory")))
const [found] = loading(
  async () =>
    query.value ? data(api.GET("/api/memory/search", { params: { query: { query: query.value } } })) : undefined,
  query,
)

// A busy queue tells of every batch.
let timer: ReturnType<typeof setTimeout> | undefined
onNews("memory", () => {
  timer ??= setTimeout(() => ((timer = undefined), load()), 200)
})
</script>

<template>
  <PageFrame>
    <main class="sheet">
      <h1>{{ t("page.memory") }}</h1>
      <input
        v-model.lazy.trim="query"
        type="search"
        maxlength="2000"
        :aria-label="t('memory.search')"
        :placeholder="t('memory.search')"
        @search="query = ($event.target as HTMLInputElement).value.trim()"
      />
      <section v-if="found" class="stack" :aria-label="t('memory.search')">
        <p v-if="!found.length" class="dim">{{ t("memory.nothing") }}</p>
        <div v-for="{ id, kind, text, source, chat, created } in found" :key="id" class="box words">
          <p>{{ text }}</p>
          <p class="dim small">
            {{ kindOf(kind) }} ·
            <PageLink v-if="chat" :to="`/chat/${chat}`">{{ source }}</PageLink>
            <template v-else>{{ titleOf(source) }}</template>
            · {{ when(created) }}
          </p>
        </div>
      </section>
      <nav class="row" :aria-label="t('page.memory')">
        <PageLink v-for="name in TABS" :key="name" :to="`/memory/${name}`" class="tab" :current="name === tab">
          {{ t(`memory.${name}`) }}
        </PageLink>
      </nav>
      <PageList v-if="tab === 'pages'" />
      <template v-else-if="memory">
        <FactList v-if="tab === 'facts'" :memory="memory" />
        <DocumentList v-else-if="tab === 'documents'" :memory="memory" />
        <MemoryActivity v-else :memory="memory" @changed="load" />
      </template>
    </main>
  </PageFrame>
</template>
