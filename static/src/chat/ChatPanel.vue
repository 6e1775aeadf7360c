<script setup lang="ts">
import { Ellipsis, MessagesSquare, NotebookText, SquarePen } from "@lucide/vue"
import { computed, ref, watch } from "vue"
import { t } from "@/i18n"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import BriefEditor from "./BriefEditor.vue"
import CandidateList from "./CandidateList.vue"
import ChatView from "./ChatView.vue"
import { describeBars, selectionOf, useStudioBeside } from "./place"
import { sessionMenu, useConversation, useSessions } from "./sessions"

const { projectId } = defineProps<{ projectId: number }>()
const emit = defineEmits<{ moved: [projectId: number] }>()

const id = ref<number>()
const chat = useConversation(() => id.value)
const chats = useSessions(() => ({ project: projectId }))
const studio = useStudioBeside()
const [showsBrief, confined] = [ref(false), ref(false)]
const selection = computed(() => studio.value && selectionOf(studio.value))
const selected = computed(() => {
  if (!selection.value || !studio.value) return
  const [{ song }, { track_ids, start = 0, end }] = [studio.value, selection.value]
  const bars = end ? [describeBars([start, end - 1].map((tick) => song.bars.at(tick).number))] : []
  return [...track_ids.map((id) => song.tables.tracks.get(id)?.name), ...bars].join(", ")
})
const place = () => ({
  project: projectId,
  playhead: Math.round(studio.value?.player.tick.value ?? 0),
  selection: selection.value,
  confined: confined.value,
})
const open = (other?: number) => (id.value = other)

function pick(event: MouseEvent) {
  const item = (each: { id: number; title: string }) => ({
    label: each.title || t("chat.new"),
    checked: each.id === id.value,
    run: () => open(each.id),
  })
  openMenu(event, chats.value!.map(item))
}

function more(event: MouseEvent) {
  const own = sessionMenu({ id: id.value!, title: chat.value!.shown.title ?? "", status: null }, open)
  openMenu(event, [{ label: t("chat.openPage"), run: () => go(`/chat/${id.value}`) }, ...own])
}

// When the agent opens or makes another project, the Studio goes with it and the chat stays.
watch(
  () => chat.value?.shown.state?.project as number | undefined,
  (project) => project && project !== projectId && emit("moved", project),
)
watch(
  () => projectId,
  (project) =>
    chat.value?.shown.state?.project === project || watch(chats, (found) => open(found?.[0]?.id), { once: true }),
  { immediate: true },
)
</script>

<template>
  <section class="column chat" :aria-label="t('panel.chat')">
    <header class="bar">
      <h2 class="grow clipped">{{ chat?.shown.title || t("chat.new") }}</h2>
      <IconButton
        :icon="NotebookText"
        :label="t('chat.brief')"
        :pressed="showsBrief"
        @click="showsBrief = !showsBrief"
      />
      <IconButton
        :icon="MessagesSquare"
        :label="t('chat.earlier')"
        :disabled="!chats?.length"
        aria-haspopup="menu"
        @click="pick"
      />
      <IconButton :icon="SquarePen" :label="t('chat.new')" @click="open()" />
      <IconButton
        v-if="chat"
        :icon="Ellipsis"
        :label="t('action.moreFor', { name: t('panel.chat') })"
        aria-haspopup="menu"
        @click="more"
      />
    </header>
    <BriefEditor v-if="showsBrief && studio" :key="`brief ${studio.editor.id}`" :editor="studio.editor" />
    <ChatView :chat="chat" :place="place" class="grow" @open="open" @forked="open">
      <CandidateList v-if="studio" :key="`candidates ${studio.editor.id}`" :studio="studio" />
      <template #beside>
        <label v-if="selected" class="row dim small">
          <input v-model="confined" type="checkbox" />
          <span class="clipped">{{ t("chat.confine", { selected }) }}</span>
        </label>
      </template>
    </ChatView>
  </section>
</template>

<style scoped>
.chat {
  background: var(--panel);
}
</style>
