<script setup lang="ts">
import { computed, defineAsyncComponent, watchEffect, type Component } from "vue"
import { account, loadAccount } from "./account/account"
import { api, data } from "./api/client"
import { go, PAGES, parts, path } from "./route"
import StudioPage from "./studio/StudioPage.vue"
import AppNotices from "./ui/AppNotices.vue"
import { isCovered } from "./ui/pages"
import PopupMenu from "./ui/PopupMenu.vue"
import PromptDialog from "./ui/PromptDialog.vue"
import ToastList from "./ui/ToastList.vue"

const AccountPage = defineAsyncComponent(() => import("./account/AccountPage.vue"))
const BoardPage = defineAsyncComponent(() => import("./board/BoardPage.vue"))
const MiniPlayer = defineAsyncComponent(() => import("./music/MiniPlayer.vue"))
const pages = Object.fromEntries(PAGES.map(({ name, load }) => [name, defineAsyncComponent<Component>(load)]))
const projectId = computed(() => Number(/^\/studio\/(\d+)$/.exec(path.value)?.[1]))

loadAccount()
let lastOpened: number
watchEffect(() => (lastOpened = projectId.value || lastOpened))
watchEffect(async () => {
  if (!account.value?.username || !["/", "/setup"].includes(path.value)) return
  const projects = await data(api.GET("/api/projects"))
  const latest = projects.find(({ id }) => id === lastOpened) ?? projects[0]
  go(latest ? `/studio/${latest.id}` : "/projects", true)
})
</script>

<template>
  <AppNotices />
  <div class="grow" :inert="isCovered">
    <AccountPage v-if="account && !account.username" />
    <StudioPage v-else-if="account && projectId" :project-id="projectId" />
    <BoardPage v-else-if="account && parts[0] === 'board'" />
    <component :is="pages[parts[0]]" v-else-if="account && pages[parts[0]]" />
  </div>
  <MiniPlayer v-if="account?.username" />
  <PopupMenu />
  <PromptDialog />
  <ToastList />
</template>
