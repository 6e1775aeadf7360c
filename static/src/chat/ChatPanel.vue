<script setup lang="ts">
import { ArrowUp, MessagesSquare, NotebookText, Square, SquarePen } from "@lucide/vue"
import { computed, onUnmounted, ref, shallowRef, watch } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import BriefEditor from "./BriefEditor.vue"
import CandidateList from "./CandidateList.vue"
import ChatMessage from "./ChatMessage.vue"
import { Conversation } from "./conversation"
import { describeBars, selectionOf, useStudioBeside } from "./place"

const { projectId } = defineProps<{ projectId: number }>()
const emit = defineEmits<{ moved: [projectId: number] }>()

const chat = shallowRef<Conversation>()
const chats = ref<Schemas["ChatOut"][]>([])
const model = ref<string | null>()
const draft = ref("")
const messages = computed(() => [...(chat.value?.shown.messages.values() ?? [])].sort((a, b) => a.id - b.id))

const studio = useStudioBeside()
const [showsBrief, confined] = [ref(false), ref(false)]
const selection = computed(() => studio.value && selectionOf(studio.value))
const selected = computed(() => {
  if (!selection.value || !studio.value) return
  const { song } = studio.value
  const names = selection.value.track_ids.map((id) => song.tables.tracks.get(id)?.name)
  return [...names, ...(selection.value.end ? [describeBars(studio.value, selection.value)] : [])].join(", ")
})
const place = () => ({
  project: projectId,
  playhead: Math.round(studio.value?.player.tick.value ?? 0),
  selection: selection.value,
  confined: confined.value,
})

function open(id?: number) {
  chat.value?.close()
  return (chat.value = id ? new Conversation(id) : undefined)
}

async function loadModel() {
  model.value = (await data(api.GET("/api/chats/model"))).name
}

async function send() {
  const text = draft.value
  if (!text.trim()) return
  draft.value = ""
  try {
    if (!chat.value) chats.value.unshift(await data(api.POST("/api/chats")))
    await (chat.value ?? open(chats.value[0].id)!).say(text, place())
  } catch (error) {
    draft.value ||= text
    throw error
  }
}

function onEnter(event: KeyboardEvent) {
  if (event.isComposing) return
  event.preventDefault()
  send()
}

function pick(event: MouseEvent) {
  openMenu(
    event,
    chats.value.map(({ id, title }) => ({
      label: title || t("chat.new"),
      checked: id === chat.value?.id,
      run: () => open(id),
    })),
  )
}

// When the agent opens or makes another project, the Studio goes with it and the chat stays.
watch(
  () => chat.value?.shown.state.project as number | undefined,
  (id) => id && id !== projectId && emit("moved", id),
)
watch(
  () => chat.value?.shown.title,
  (title) => title && chats.value.forEach((each) => each.id === chat.value?.id && (each.title = title)),
)
watch(
  () => projectId,
  async (project) => {
    chats.value = await data(api.GET("/api/chats", { params: { query: { project } } }))
    if (chat.value?.shown.state.project !== project) open(chats.value[0]?.id)
  },
  { immediate: true },
)

const onFocus = () => model.value === null && loadModel()
loadModel()
addEventListener("focus", onFocus)
onUnmounted(() => {
  open()
  removeEventListener("focus", onFocus)
})
</script>

<template>
  <section class="column chat" :aria-label="t('panel.chat')">
    <header class="bar">
      <h2 class="grow clipped">{{ chat?.shown.title || t("chat.new") }}</h2>
      <IconButton
        :icon="NotebookText"
        :label="t('chat.brief')"
        :aria-pressed="showsBrief"
        @click="showsBrief = !showsBrief"
      />
      <IconButton
        :icon="MessagesSquare"
        :label="t('chat.earlier')"
        :disabled="!chats.length"
        aria-haspopup="menu"
        @click="pick"
      />
      <IconButton :icon="SquarePen" :label="t('chat.new')" @click="open()" />
    </header>
    <BriefEditor v-if="showsBrief && studio" :key="`brief ${studio.editor.id}`" :studio="studio" />
    <div v-if="messages.length" class="log grow" role="log" tabindex="0">
      <div class="column">
        <ChatMessage v-for="message in messages" :key="message.id" :message="message" />
        <p v-if="chat?.shown.running" class="dim working">{{ t("chat.working") }}</p>
      </div>
    </div>
    <div v-else-if="model" class="empty">
      <p>{{ t("chat.invitation") }}</p>
      <button v-for="n in 3" :key="n" class="filled example" @click="draft = t(`chat.example${n}`)">
        {{ t(`chat.example${n}`) }}
      </button>
    </div>
    <div v-if="model === null" class="empty">
      <h3>{{ t("chat.noModel") }}</h3>
      <p>{{ t(account?.is_owner ? "chat.howToAdd" : "chat.askOwner") }}</p>
      <a v-if="account?.is_owner" href="/admin/agent/provider/add/" target="_blank">{{ t("chat.addProvider") }}</a>
    </div>
    <CandidateList v-if="studio" :key="`candidates ${studio.editor.id}`" :studio="studio" />
    <form v-if="model" @submit.prevent="send">
      <textarea
        v-model="draft"
        data-lets-keys-through-when-empty
        :aria-label="t('chat.message')"
        :placeholder="t('chat.placeholder')"
        @keydown.enter.exact="onEnter"
      />
      <div class="row">
        <label v-if="selected" class="row dim small confine">
          <input v-model="confined" type="checkbox" />
          <span class="clipped">{{ t("chat.confine", { selected }) }}</span>
        </label>
        <span class="dim small grow clipped model">{{ model }}</span>
        <IconButton
          v-if="chat?.shown.running"
          :icon="Square"
          :label="t('chat.stop')"
          class="filled"
          @click="chat.stop()"
        />
        <IconButton :icon="ArrowUp" :label="t('chat.send')" class="primary" :disabled="!draft.trim()" @click="send" />
      </div>
    </form>
  </section>
</template>

<style scoped>
.chat {
  background: var(--panel);
}
/* Reversed, so that the browser keeps the end in view as a reply grows. */
.log {
  display: flex;
  flex-direction: column-reverse;
  overflow-y: auto;
}
.log > div {
  flex: 1 0 auto;
  gap: 12px;
  padding: 12px;
}
.working {
  animation: pulse 1.2s infinite alternate;
}
@keyframes pulse {
  to {
    color: var(--text);
  }
}
.example {
  width: 100%;
  height: auto;
  padding: 7px 10px;
  color: var(--text);
  white-space: normal;
}
h3 {
  color: var(--text);
}
form {
  margin: 8px;
  padding: 4px 6px 6px 10px;
  border: var(--edge);
  border-radius: 10px;
  background: var(--back);
}
form:focus-within {
  border-color: var(--accent);
}
.confine {
  min-width: 0;
  gap: 4px;
}
.confine input {
  flex: none;
  height: auto;
  accent-color: var(--accent);
}
.model {
  text-align: right;
}
textarea {
  display: block;
  width: 100%;
  height: auto;
  min-height: 48px;
  max-height: 200px;
  padding: 4px 0;
  border: 0;
  outline: 0;
  resize: none;
  field-sizing: content;
}
</style>
