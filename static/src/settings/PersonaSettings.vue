<script setup lang="ts">
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import PageEditor from "@/memory/PageEditor.vue"

const [page, load] = loading(async () => (await data(api.GET("/api/memory/pages")))[0])
</script>

<script lang="ts">
addWords("persona", {
  title: ["Persona", "人设"],
  about: [
    "The agent's manner, and what it should always or never do. It reads this page of its memory in every private chat.",
    "智能体的语气，以及必须做或不能做的事。每次私聊都会读到这一页记忆。",
  ],
})
</script>

<template>
  <section class="stack">
    <h1>{{ t("persona.title") }}</h1>
    <p class="dim">{{ t("persona.about") }}</p>
    <PageEditor v-if="page" :key="page.text" :page="page" @saved="load" />
  </section>
</template>
