<script setup lang="ts">
import { ArrowUp, Paperclip, Square, X } from "@lucide/vue"
import { computed, ref, useId, watch } from "vue"
import { api, data, upload } from "@/api/client"
import { loading } from "@/api/loading"
import { t, te } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { pickFile } from "@/ui/prompt"
import VoiceButton from "@/voice/VoiceButton.vue"

const { commands, send } = defineProps<{
  commands: Record<string, string>
  isRunning: boolean
  isDeaf?: boolean
  send(text: string, files: string[]): Promise<unknown>
}>()
const emit = defineEmits<{ stop: [] }>()
const draft = defineModel<string>({ required: true })
const [files, chosen, id] = [ref<string[]>([]), ref(0), useId()]
const mention = computed(() => /(?:^|\s)@([^\s"]*)$/.exec(draft.value)?.[1])
const [paths] = loading(
  async () =>
    mention.value === undefined
      ? []
      : data(api.GET("/api/files/search", { params: { query: { words: mention.value } } })),
  mention,
)
const suggestions = computed(() => [
  ...Object.entries(commands)
    .filter(([name]) => draft.value && `/${name}`.startsWith(draft.value))
    .slice(0, 12)
    .map(([name, about]) => ({ text: `/${name}`, about: te(`slash.${name}`) ? t(`slash.${name}`) : about })),
  ...(mention.value === undefined ? [] : (paths.value ?? [])).map((path) => ({
    text: /\s/.test(path) ? `@"${path}"` : `@${path}`,
    about: "",
  })),
])
const complete = (text: string) => (draft.value = draft.value.replace(/\S*$/, () => `${text} `))
watch(suggestions, () => (chosen.value = 0))

async function attach(given?: Iterable<File | undefined>) {
  const params = { query: { folder: "attachments" } }
  for (const file of [...(given ?? [])])
    if (file) files.value.push(await data(api.POST("/api/files", { params, ...upload(file) })))
}

async function submit() {
  const [text, attached] = [draft.value, files.value]
  if (!text.trim()) return
  ;[draft.value, files.value] = ["", []]
  await send(text, attached).catch((error: Error) => {
    ;[draft.value, files.value] = [draft.value || text, attached]
    throw error
  })
}

async function sendSpoken(text: string) {
  await send(text, []).catch((error: Error) => {
    draft.value ||= text
    throw error
  })
}

function onKey(event: KeyboardEvent) {
  const [suggestion, count] = [suggestions.value[chosen.value], suggestions.value.length]
  const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key]
  if (event.isComposing || event.shiftKey) return
  if (count && step !== undefined) chosen.value = (chosen.value + step) % count
  else if (suggestion && ["Tab", "Enter"].includes(event.key) && !draft.value.endsWith(suggestion.text))
    complete(suggestion.text)
  else if (event.key === "Enter") submit()
  else return
  event.preventDefault()
}
</script>

<template>
  <form @submit.prevent="submit" @dragover.prevent @drop.prevent.stop="attach($event.dataTransfer?.files)">
    <ul v-if="suggestions.length" class="plain box" role="listbox" :aria-label="t('chat.suggestions')">
      <li
        v-for="({ text, about }, index) in suggestions"
        :id="id + index"
        :key="text"
        role="option"
        class="clipped"
        :aria-selected="index === chosen"
        @pointerdown.prevent="complete(text)"
      >
        {{ text }} <span class="dim">{{ about }}</span>
      </li>
    </ul>
    <div v-for="file in files" :key="file" class="row small">
      <span class="clipped">@{{ file }}</span>
      <IconButton
        :icon="X"
        :label="t('chat.detach', { name: file })"
        @click="files = files.filter((each) => each !== file)"
      />
    </div>
    <textarea
      v-model="draft"
      data-lets-keys-through-when-empty
      :aria-label="t('chat.message')"
      :aria-activedescendant="suggestions.length ? id + chosen : undefined"
      :placeholder="t('chat.placeholder')"
      @keydown="onKey"
      @paste="attach($event.clipboardData?.files)"
    />
    <div class="row">
      <IconButton
        :icon="Paperclip"
        :label="t('chat.attach')"
        class="dim"
        @click="pickFile('').then((file) => attach([file]))"
      />
      <div class="row grow"><slot /></div>
      <VoiceButton v-if="!isDeaf" :send="sendSpoken" />
      <IconButton v-if="isRunning" :icon="Square" :label="t('chat.stop')" class="filled" @click="emit('stop')" />
      <IconButton :icon="ArrowUp" :label="t('chat.send')" class="primary" :disabled="!draft.trim()" @click="submit" />
    </div>
  </form>
</template>

<style scoped>
form {
  position: relative;
  padding: 4px 6px 6px;
  border: var(--edge);
  border-radius: 10px;
  background: var(--back);
}
form:focus-within {
  border-color: var(--accent);
}
ul.box {
  position: absolute;
  inset: auto 0 calc(100% + 4px);
  padding: 4px;
  box-shadow: var(--shadow);
}
li {
  padding: 3px 6px;
  border-radius: 4px;
  cursor: pointer;
}
li[aria-selected="true"] {
  background: var(--wash);
}
textarea {
  display: block;
  width: 100%;
  min-height: 48px;
  max-height: 200px;
  padding: 4px;
  border: 0;
  outline: 0;
  resize: none;
  field-sizing: content;
}
</style>
