<script setup lang="ts">
import { ref } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import PageEditor from "./PageEditor.vue"
import { titleOf } from "./words"

const chosen = ref(1)
const [pages, load] = loading(() => data(api.GET("/api/memory/pages")), chosen)
</script>

<template>
  <template v-if="pages">
    <select v-model="chosen" :aria-label="t('memory.page')">
      <option v-for="({ title }, index) in pages" :key="index" :value="index">{{ titleOf(title) }}</option>
    </select>
    <PageEditor :key="`${chosen} ${pages[chosen].text}`" :page="pages[chosen]" @saved="load" />
  </template>
</template>
