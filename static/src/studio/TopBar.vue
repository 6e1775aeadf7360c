<script setup lang="ts">
import { CircleHelp, Download, History, LayoutDashboard, MessageSquare, Redo2, Undo2, Users } from "@lucide/vue"
import { computed, defineAsyncComponent, ref, watchEffect } from "vue"
import AccountMenu from "@/account/AccountMenu.vue"
import { t } from "@/i18n"
import PresentPeople from "@/projects/PresentPeople.vue"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import logo from "@/ui/logo.svg"
import { ask } from "@/ui/prompt"
import { hostWords } from "./hostWords"
import { useStudio } from "./studio"
import TransportBar from "./TransportBar.vue"

const ExportDialog = defineAsyncComponent(() => import("./ExportDialog.vue"))
const ShareDialog = defineAsyncComponent(() => import("@/projects/ShareDialog.vue"))
const [isExporting, isSharing] = [ref(false), ref(false)]
const { song, editor, player, prefs, pane, showsKeys } = useStudio()
const SIDES = { history: History, chat: MessageSquare }

const status = computed(() => {
  if (!editor.isOnline.value)
    return { level: "bad", text: t("status.offline", { count: editor.unsent.value }, editor.unsent.value) }
  return {
    level: { ready: "good", failed: "bad" }[player.host.value.state as string] ?? "warn",
    text: hostWords(player.host.value),
  }
})

async function rename() {
  const title = await ask(t("projects.title"), song.head.title)
  if (title) editor.edit({ op: "update_song", title })
}

function toggle(side: keyof typeof SIDES) {
  const isNarrow = matchMedia("(max-width: 760px)").matches
  ;[prefs.side, pane.value] = [prefs.side === side && !isNarrow ? "" : side, "side"]
}

watchEffect(() => (document.title = `${song.head.title} · ATRI`))
</script>

<template>
  <header class="bar">
    <div class="row end">
      <a href="/projects" :title="t('projects.all')" @click.exact.prevent="go('/projects')"
        ><img :src="logo" :alt="t('projects.all')" width="26" height="26"
      /></a>
      <h1>
        <button :title="t('action.rename')" @click="rename">
          <span class="clipped">{{ song.head.title }}</span>
        </button>
      </h1>
      <span v-if="editor.role.value === 'viewer'" class="badge warn" role="note" :title="t('sharing.viewing')">{{
        t("sharing.viewOnly")
      }}</span>
      <template v-else>
        <IconButton :icon="Undo2" :label="t('command.undo')" keys="Ctrl+Z" @click="editor.undo()" />
        <IconButton :icon="Redo2" :label="t('command.redo')" keys="Ctrl+Y" @click="editor.redo()" />
      </template>
    </div>
    <TransportBar class="transport" />
    <div class="row end last">
      <span
        class="light"
        :style="{ background: `var(--${status.level})` }"
        role="img"
        :aria-label="status.text"
        :title="status.text"
      />
      <PresentPeople :names="editor.presence.names.value" />
      <IconButton :icon="Users" :label="t('sharing.share')" class="wide" @click="isSharing = true" />
      <ShareDialog v-if="isSharing" :id="editor.id" @close="isSharing = false" />
      <IconButton :icon="LayoutDashboard" :label="t('page.board')" @click="go(`/board/${editor.id}`)" />
      <IconButton :icon="Download" :label="t('projects.export')" @click="isExporting = true" />
      <ExportDialog v-if="isExporting" @close="isExporting = false" />
      <IconButton :icon="CircleHelp" :label="t('command.help')" keys="?" class="wide" @click="showsKeys = true" />
      <IconButton
        v-for="(icon, side) in SIDES"
        :key="side"
        :icon="icon"
        :label="t(`panel.${side}`)"
        :pressed="prefs.side === side"
        :class="{ wide: side === 'chat' }"
        @click="toggle(side)"
      />
      <AccountMenu />
    </div>
    <p v-if="status.level !== 'good'" role="status" class="notice" :class="status.level">
      {{ status.text }}
      <progress
        v-if="player.host.value.state === 'compiling'"
        :value="player.host.value.progress"
        :aria-label="status.text"
      />
    </p>
  </header>
</template>

<style scoped>
header {
  position: relative;
  min-height: 45px;
}
.end {
  flex: 1 1 0;
}
.last {
  justify-content: end;
  min-width: max-content;
}
a {
  display: grid;
  flex: none;
  place-items: center;
}
h1 {
  display: flex;
  min-width: 0;
  font-size: 14px;
}
h1 button {
  flex: 0 1 auto;
  padding: 0 6px;
}
.light {
  flex: none;
  width: 8px;
  height: 8px;
  margin: 0 6px;
  border-radius: 50%;
}
.notice {
  position: absolute;
  z-index: 5;
  top: calc(100% + 6px);
  left: 50%;
  display: flex;
  align-items: center;
  gap: 10px;
  width: max-content;
  max-width: 94%;
  padding: 5px 14px;
  border: 1px solid;
  border-radius: 16px;
  background: var(--panel);
  box-shadow: var(--shadow);
  translate: -50%;
  pointer-events: none;
  animation: late 0.5s steps(1);
}
.warn {
  color: var(--warn);
}
progress {
  width: 90px;
  accent-color: var(--warn);
}
@keyframes late {
  from {
    opacity: 0;
  }
}
@media (max-width: 1020px) {
  .transport {
    order: 1;
    justify-content: center;
    width: 100%;
  }
}
@media (max-width: 760px) {
  .transport {
    justify-content: space-between;
  }
  .wide {
    display: none;
  }
  .last {
    flex: none;
  }
}
</style>
