<script setup lang="ts">
import { computed, defineAsyncComponent, watchEffect } from "vue"
import { account, loadAccount } from "./account/account"
import { api, data } from "./api/client"
import { go, path } from "./route"
import StudioPage from "./studio/StudioPage.vue"
import PopupMenu from "./ui/PopupMenu.vue"
import PromptDialog from "./ui/PromptDialog.vue"
import ToastList from "./ui/ToastList.vue"
import { toast } from "./ui/toasts"

const AccountPage = defineAsyncComponent(() => import("./account/AccountPage.vue"))
const ProjectsPage = defineAsyncComponent(() => import("./projects/ProjectsPage.vue"))
const projectId = computed(() => Number(/^\/studio\/(\d+)$/.exec(path.value)?.[1]))

addEventListener("unhandledrejection", (event) => toast(event.reason))
loadAccount()
watchEffect(async () => {
  if (!account.value?.username || !["/", "/setup"].includes(path.value)) return
  const [latest] = await data(api.GET("/api/projects"))
  go(latest ? `/studio/${latest.id}` : "/projects", true)
})
</script>

<template>
  <AccountPage v-if="account && !account.username" />
  <StudioPage v-else-if="account && projectId" :project-id="projectId" />
  <ProjectsPage v-else-if="account && path === '/projects'" />
  <PopupMenu />
  <PromptDialog />
  <ToastList />
</template>
