<script lang="ts">
import { reactive } from "vue"
import type { Schemas } from "@/api/client"

/** What has been typed and not saved, by path. It outlasts a look at another file or page. */
const drafts = reactive(new Map<string, Schemas["FileText"]>())
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault())
</script>

<script setup lang="ts">
import { Download, X } from "@lucide/vue"
import { computed, ref, shallowRef } from "vue"
import { api, data } from "@/api/client"
import ProseText from "@/chat/ProseText.vue"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { contentAddress, download, fileAddress, folderOf } from "./addresses"

const { path } = defineProps<{ path: string }>()
const emit = defineEmits<{ saved: [] }>()
const PLAYERS = {
  img: /\.(png|jpe?g|gif|webp|svg|avif)$/i,
  audio: /\.(wav|mp3|flac|ogg|opus|m4a)$/i,
  video: /\.(mp4|webm)$/i,
}
const player = Object.entries(PLAYERS).find(([, endings]) => endings.test(path))?.[0]
const isMarkdown = /\.md$/i.test(path)
const isPdf = /\.pdf$/i.test(path)
const params = { query: { path } }
const [stored, problem, previews] = [shallowRef<Schemas["FileText"]>(), ref(""), ref(false)]
const text = computed({
  get: () => (drafts.get(path) ?? stored.value)?.text ?? "",
  set(text) {
    if (text === stored.value!.text) drafts.delete(path)
    else drafts.set(path, { text, version: (drafts.get(path) ?? stored.value!).version })
  },
})

const load = () =>
  data(api.GET("/api/files/text", { params })).then(
    (found) => (stored.value = found),
    (error: Error) => (problem.value = error.message),
  )

async function save() {
  const body = drafts.get(path)
  if (!body || isPdf) return
  stored.value = await data(api.PUT("/api/files/text", { params, body }))
  const typedSince = text.value
  drafts.delete(path)
  text.value = typedSince
  emit("saved")
}

const discard = () => drafts.delete(path) && load()
if (!player) load()
</script>

<template>
  <section class="column grow" :aria-label="path" @keydown.ctrl.s.prevent="save" @keydown.meta.s.prevent="save">
    <div class="bar">
      <h2 class="grow clipped">{{ path.split("/").at(-1) }}</h2>
      <button v-if="isMarkdown" :aria-pressed="previews" @click="previews = !previews">
        {{ t("workspace.preview") }}
      </button>
      <button v-if="drafts.has(path)" @click="discard">{{ t("workspace.discard") }}</button>
      <button v-if="stored && !isPdf" class="primary" :disabled="!drafts.has(path)" @click="save">
        {{ t("action.save") }}
      </button>
      <IconButton :icon="Download" :label="t('workspace.download')" @click="download(contentAddress(path, true))" />
      <IconButton :icon="X" :label="t('action.close')" @click="go(fileAddress(folderOf(path)))" />
    </div>
    <div v-if="player" class="media grow">
      <img v-if="player === 'img'" :src="contentAddress(path)" :alt="path" />
      <component :is="player" v-else :src="contentAddress(path)" controls />
    </div>
    <p v-else-if="problem" class="empty words">{{ inOwnLanguage(problem) }}</p>
    <div v-else-if="previews" class="sheet"><ProseText :text="text" /></div>
    <textarea
      v-else-if="stored"
      v-model="text"
      class="code grow"
      spellcheck="false"
      :readonly="isPdf"
      :aria-label="t('workspace.text')"
    />
  </section>
</template>

<style scoped>
textarea {
  padding: 12px;
  border: 0;
  border-radius: 0;
  resize: none;
}
.media {
  display: flex;
  align-items: center;
  justify-content: center;
  padding: 16px;
}
.media > * {
  max-width: 100%;
  max-height: 100%;
}
</style>
