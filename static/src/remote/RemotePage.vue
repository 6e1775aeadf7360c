<script setup lang="ts">
import { CirclePlay, MessageSquare, Music, SlidersHorizontal } from "@lucide/vue"
import { computed, defineAsyncComponent, onUnmounted, reactive, ref, shallowRef, watch } from "vue"
import PairButton from "@/account/PairButton.vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { Player } from "@/audio/player"
import { useSessions } from "@/chat/sessions"
import { t } from "@/i18n"
import type { Control } from "@/music/player"
import { Editor } from "@/song/editor"
import { WHOLE } from "@/song/time"
import { hostWords } from "@/studio/hostWords"
import PageFrame from "@/ui/PageFrame.vue"
import { isOnline, others, own, ownId, send, type Device } from "./devices"
import { offer, type Transport } from "./offer"
import RemoteMixer from "./RemoteMixer.vue"
import RemotePlayer from "./RemotePlayer.vue"
import RemoteTransport from "./RemoteTransport.vue"
import { hosted, type Control as StudioControl } from "./transport"
import "./words"

const RemoteChat = defineAsyncComponent(() => import("./RemoteChat.vue"))
const PANES = { transport: CirclePlay, mixer: SlidersHorizontal, player: Music, chat: MessageSquare }
const pane = ref<keyof typeof PANES>("transport")
const [projects] = loading(() => data(api.GET("/api/projects")))
const chats = useSessions(() => ({}))
const asking = computed(() => chats.value?.filter(({ status }) => status === "asking") ?? [])
const chatId = ref<number>()

// Until one is chosen or worked: the page that plays, or else the one that was used last.
const chosen = ref("")
const plays = (each: Device) => each.player.isPlaying || !!each.studio?.isPlaying
const rank = (each: Device) => (plays(each) ? Infinity : each.usedAt)
const target = computed(() => {
  if (others.has(chosen.value)) return chosen.value
  if (chosen.value === "here" || plays(own.value)) return ownId.value
  return [...others].sort(([, a], [, b]) => rank(b) - rank(a) || 0)[0]?.[0] ?? ownId.value
})
const device = computed(() => others.get(target.value) ?? own.value)
const choose = (id: string) => (chosen.value = id === ownId.value ? "here" : id)
const commanding = (of: "player" | "studio") => (action: string, value?: unknown) => {
  choose(target.value)
  return send(target.value, { of, action, value })
}
const [music, studio] = [commanding("player") as Control, commanding("studio") as StudioControl]
const nameOf = ({ name, studio }: Device) =>
  [name, projects.value?.find(({ id }) => id === studio?.project)?.title].filter(Boolean).join(" · ")
const valueOf = ({ target }: Event) => (target as HTMLSelectElement).value

function moveSound(to: string) {
  send(target.value, { of: "device", action: "handOver", value: to })
  choose(to)
}

const editor = shallowRef<Editor>()
watch(
  () => device.value.studio?.project,
  (project, _, onCleanup) => {
    const opened = (editor.value = project ? new Editor(project) : undefined)
    onCleanup(() => opened?.close())
  },
  { immediate: true },
)

// The project's sound, when it is to come out here.
const here = shallowRef<Transport>()
const [loop, prefs] = [reactive({ start: 0, end: 4 * WHOLE, isOn: false }), reactive({ metronome: false })]
watch(hosted, (project, _, onCleanup) => {
  const opened = (here.value = project ? { project, player: new Player(project), loop, prefs } : undefined)
  onCleanup(() => opened?.player.close())
})
watch([here, loop, prefs], () => {
  here.value?.player.set({ type: "loop", range: loop.isOn ? [loop.start, loop.end] : null })
  here.value?.player.set({ type: "metronome", on: prefs.metronome })
})
offer(() => here.value)
onUnmounted(() => (hosted.value = undefined))
const host = computed(() => here.value?.player.host.value)
</script>

<template>
  <PageFrame>
    <main class="column grow remote" @pointerup="here?.player.wake()">
      <h1 class="unseen">{{ t("page.remote") }}</h1>
      <div class="stack top">
        <label class="row">
          <span class="dim">{{ t("remote.output") }}</span>
          <select class="grow" :value="target" @change="moveSound(valueOf($event))">
            <option v-for="[id, each] in others" :key="id" :value="id">{{ nameOf(each) }}</option>
            <option :value="ownId">{{ t("remote.here") }}</option>
          </select>
        </label>
        <p v-if="!isOnline" class="bad" role="alert">{{ t("remote.offline") }}</p>
        <div v-else-if="!others.size" class="row">
          <p class="grow dim small">{{ t("remote.alone") }}</p>
          <PairButton />
        </div>
        <button
          v-for="each in asking.filter(({ id }) => pane !== 'chat' || id !== chatId).slice(0, 3)"
          :key="each.id"
          class="primary asking"
          @click="((chatId = each.id), (pane = 'chat'))"
        >
          <span class="clipped">{{ t("remote.waiting", { name: each.title }) }}</span>
        </button>
      </div>
      <RemoteChat v-if="pane === 'chat'" v-model="chatId" :chats="chats ?? []" :studio="device.studio" class="grow" />
      <RemotePlayer v-else-if="pane === 'player'" :state="device.player" :control="music" class="grow pane" />
      <div v-else class="grow pane stack">
        <select
          :value="device.studio?.project ?? ''"
          :aria-label="t('remote.project')"
          @change="studio('adopt', { project: Number(valueOf($event)) })"
        >
          <option value="" disabled>{{ t("remote.choose") }}</option>
          <option v-for="{ id, title } in projects" :key="id" :value="id">{{ title }}</option>
        </select>
        <p v-if="host && host.state !== 'ready'" class="dim" role="status">
          {{ hostWords(host) }}
        </p>
        <p v-if="!device.studio" class="empty">{{ t("remote.noStudio") }}</p>
        <template v-else-if="editor?.song.isLoaded">
          <RemoteMixer v-if="pane === 'mixer'" :editor="editor" />
          <RemoteTransport v-else :song="editor.song" :state="device.studio" :control="studio" />
        </template>
      </div>
      <nav class="row" :aria-label="t('remote.panes')">
        <button v-for="(icon, name) in PANES" :key="name" :aria-pressed="pane === name" @click="pane = name">
          <component :is="icon" :size="20" aria-hidden="true" />{{ t(`remote.${name}`) }}
        </button>
      </nav>
    </main>
  </PageFrame>
</template>

<style scoped>
.remote {
  max-width: 640px;
  margin: 0 auto;
  touch-action: manipulation;
}
.top {
  flex: none;
  padding: 8px 12px;
  border-bottom: var(--edge);
}
label {
  gap: 10px;
}
.pane {
  align-content: start;
  padding: 12px;
  overflow: hidden auto;
}
.asking,
.top select,
.remote :deep(:is(.pane > select, .chat > select, .pane input)) {
  height: 44px;
  font-size: 16px; /* any smaller, and iOS zooms in */
}
nav {
  flex: none;
  padding: 4px;
  border-top: var(--edge);
  background: var(--panel);
}
nav button {
  flex: 1;
  flex-direction: column;
  gap: 2px;
  height: 56px;
  font-size: 12px;
}
</style>
