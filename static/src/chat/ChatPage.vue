<script setup lang="ts">
import { Ellipsis, PanelLeft, SquarePen } from "@lucide/vue"
import { computed, ref } from "vue"
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import { go, parts } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import PageFrame from "@/ui/PageFrame.vue"
import PageLink from "@/ui/PageLink.vue"
import SearchBox from "@/ui/SearchBox.vue"
import ChatView from "./ChatView.vue"
import { isOpen } from "./conversation"
import { sessionMenu, useConversation, useSessions } from "./sessions"

const [search, showsList] = [ref(""), ref(false)]
const id = computed(() => (parts.value[0] === "chat" && Number(parts.value[1])) || undefined)
const chat = useConversation(() => id.value)
const chats = useSessions(() => ({ search: search.value }))
const open = (other?: number) => go(other ? `/chat/${other}` : "/chat")
const more = (event: MouseEvent, each: Schemas["ChatOut"]) =>
  openMenu(
    event,
    sessionMenu(each, (other) => (other || each.id === id.value) && open(other)),
  )
</script>

<template>
  <PageFrame>
    <nav class="column" :class="{ shown: showsList }" :aria-label="t('chat.all')">
      <div class="bar">
        <SearchBox v-model="search" class="grow" />
        <IconButton :icon="SquarePen" :label="t('chat.new')" @click="(open(), (showsList = false))" />
      </div>
      <ul class="plain grow">
        <li v-for="each in chats" :key="each.id" class="row" @contextmenu="more($event, each)">
          <PageLink :to="`/chat/${each.id}`" class="tab clipped" :current="each.id === id" @click="showsList = false">
            {{ each.title || t("chat.new") }}
          </PageLink>
          <span v-if="isOpen(each.status)" class="badge">{{ t(`run.${each.status}`) }}</span>
          <IconButton
            :icon="Ellipsis"
            :label="t('action.moreFor', { name: each.title })"
            class="dim"
            aria-haspopup="menu"
            @click="more($event, each)"
          />
        </li>
        <li v-if="chats?.length === 0" class="empty">{{ t("chat.noChats") }}</li>
      </ul>
    </nav>
    <main class="column grow">
      <header class="bar">
        <IconButton :icon="PanelLeft" :label="t('chat.all')" class="narrow" @click="showsList = true" />
        <h1 class="grow clipped">{{ chat?.shown.title || t("chat.new") }}</h1>
        <PageLink v-if="chat?.shown.state?.project" :to="`/studio/${chat.shown.state.project}`" class="tab">{{
          t("chat.openSong")
        }}</PageLink>
      </header>
      <ChatView :chat="chat" :place="() => ({})" class="grow" @open="open" @forked="open" />
    </main>
  </PageFrame>
</template>

<style scoped>
nav {
  flex: none;
  width: 260px;
  border-right: var(--edge);
}
ul.plain {
  padding: 6px;
  overflow-y: auto;
}
li .tab {
  flex: 1;
}
main {
  background: var(--panel);
}
h1 {
  font-size: 13px;
}
.narrow {
  display: none;
}
@media (max-width: 760px) {
  .narrow {
    display: inline-flex;
  }
  nav {
    width: 100%;
  }
  nav:not(.shown),
  .shown + main {
    display: none;
  }
}
</style>
