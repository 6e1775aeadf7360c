<script setup lang="ts">
import { defineAsyncComponent, onUnmounted, provide, ref } from "vue"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import { go } from "@/route"
import { clamp, drag } from "@/ui/drag"
import { onKey } from "./keyboard"
import PianoRoll from "./roll/PianoRoll.vue"
import RollTools from "./roll/RollTools.vue"
import { STUDIO, openStudio, type Panel } from "./studio"
import TimelinePanel from "./timeline/TimelinePanel.vue"
import TopBar from "./TopBar.vue"
import { trackName } from "./trackActions"

const MixerPanel = defineAsyncComponent(() => import("./mixer/MixerPanel.vue"))
const RackPanel = defineAsyncComponent(() => import("./rack/RackPanel.vue"))
const ListenPanel = defineAsyncComponent(() => import("./listen/ListenPanel.vue"))
const HistoryPanel = defineAsyncComponent(() => import("./HistoryPanel.vue"))
const KeysBar = defineAsyncComponent(() => import("./recording/KeysBar.vue"))
const KeySheet = defineAsyncComponent(() => import("./KeySheet.vue"))

const { projectId } = defineProps<{ projectId: number }>()
const studio = openStudio(projectId)
const { song, editor, prefs, track, pane, showsKeys, focus } = studio
const PANELS: Panel[] = ["notes", "mixer", "rack", "listen"]
const failure = ref("")
const listening = new AbortController()

provide(STUDIO, studio)
defineExpose({ studio })
editor.loaded.catch((error: Error) => (failure.value = error.message))
for (const type of ["keydown", "keyup"] as const)
  addEventListener(type, (event) => song.isLoaded && onKey(studio, event), listening)
for (const type of ["keydown", "pointerdown", "pointerup"])
  addEventListener(type, studio.player.wake, { capture: true, signal: listening.signal })
addEventListener("beforeunload", (event) => editor.unsent.value && event.preventDefault(), listening)
onUnmounted(() => {
  listening.abort()
  studio.close()
})

const setSplit = (split: number) => (prefs.split = clamp(split, 0.15, 0.85))

function resize(press: PointerEvent) {
  const [split, height] = [prefs.split, (press.currentTarget as Element).parentElement!.clientHeight]
  drag(press, (_, dy) => setSplit(split + dy / height))
}

function show(panel: Panel) {
  ;[prefs.panel, pane.value] = [panel, "panel"]
  if (panel !== "notes") focus.value = "clips"
}
</script>

<template>
  <template v-if="song.isLoaded">
    <TopBar class="top" />
    <main class="column" :aria-busy="editor.unsent.value > 0" :data-pane="pane">
      <TimelinePanel class="tracks" :style="{ flex: `${prefs.split} 1 0` }" />
      <div
        class="splitter"
        role="separator"
        tabindex="0"
        :aria-label="t('panel.resize')"
        :aria-valuenow="Math.round(prefs.split * 100)"
        @pointerdown="resize"
        @keydown.up.prevent="setSplit(prefs.split - 0.05)"
        @keydown.down.prevent="setSplit(prefs.split + 0.05)"
      />
      <section class="column panel" :style="{ flex: `${1 - prefs.split} 1 0` }" :aria-label="t(`panel.${prefs.panel}`)">
        <div class="bar" :class="{ bare: prefs.panel === 'mixer' || prefs.panel === 'listen' }">
          <button
            v-for="panel in PANELS"
            :key="panel"
            class="tab"
            :aria-pressed="prefs.panel === panel"
            @click="show(panel)"
          >
            {{ t(`panel.${panel}`) }}
          </button>
          <span class="grow tab" />
          <div v-if="prefs.panel === 'notes' && track?.kind === 'instrument'" class="row tools"><RollTools /></div>
          <h2 v-else-if="prefs.panel === 'rack' && track" class="clipped">{{ trackName(track) }}</h2>
        </div>
        <MixerPanel v-if="prefs.panel === 'mixer'" class="grow" />
        <ListenPanel v-else-if="prefs.panel === 'listen'" class="grow" />
        <RackPanel v-else-if="prefs.panel === 'rack' && track" :track="track" class="grow" />
        <PianoRoll v-else-if="track?.kind === 'instrument'" class="grow" />
        <p v-else class="empty">{{ t(track ? "roll.noInstrument" : "roll.noTrack") }}</p>
      </section>
      <KeysBar v-if="studio.recorder.prefs.keys" />
    </main>
    <HistoryPanel v-if="prefs.side === 'history'" class="side" :data-pane="pane" />
    <nav>
      <button :aria-pressed="pane === 'tracks'" @click="((pane = 'tracks'), (focus = 'clips'))">
        {{ t("panel.tracks") }}
      </button>
      <button
        v-for="panel in PANELS"
        :key="panel"
        :aria-pressed="pane === 'panel' && prefs.panel === panel"
        @click="show(panel)"
      >
        {{ t(`panel.${panel}`) }}
      </button>
      <button
        :aria-pressed="pane === 'side' && prefs.side === 'chat'"
        @click="((pane = 'side'), (prefs.side = 'chat'))"
      >
        {{ t("panel.chat") }}
      </button>
    </nav>
    <KeySheet v-if="showsKeys" @close="showsKeys = false" />
  </template>
  <main v-else-if="failure" class="empty">
    <p>{{ inOwnLanguage(failure) }}</p>
    <button class="primary" @click="go('/projects')">{{ t("projects.all") }}</button>
  </main>
</template>

<style scoped>
.top {
  grid-area: top;
}
main {
  grid-area: main;
  user-select: none;
}
.panel {
  container-type: inline-size;
}
.splitter {
  z-index: 1;
  flex: none;
  height: 7px;
  margin: -3px 0;
  background: linear-gradient(var(--strong) 0 0) center / 100% 1px no-repeat;
  cursor: ns-resize;
  touch-action: none;
}
nav {
  display: none;
  grid-area: nav;
  gap: 2px;
  padding: 4px;
  border-top: var(--edge);
  background: var(--panel);
}
nav button {
  flex: 1;
  height: 38px;
  padding: 0;
}
@media (max-width: 760px) {
  nav {
    display: flex;
  }
  .splitter,
  .tab,
  .bare,
  main[data-pane="side"],
  [data-pane="tracks"] .panel,
  [data-pane="panel"] .tracks {
    display: none;
  }
  .tracks,
  .panel {
    flex: 1 !important;
  }
  .tools {
    flex: 1;
    justify-content: space-between;
    gap: 0;
  }
}
</style>
