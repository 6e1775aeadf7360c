<script setup lang="ts">
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import type { Field } from "@/ui/fields"
import RecordList from "./RecordList.vue"

const JOBS = ["hearing", "speaking", "embedding"]
const [providers] = loading(() => data(api.GET("/api/settings/providers")))
const places = (): [number | null, string][] => [
  [null, t("services.local")],
  ...providers.value!.filter(({ kind }) => kind !== "anthropic").map(({ id, name }): [number, string] => [id, name]),
]
const fields = (): Field[] => [
  { name: "job", choices: JOBS.map((job) => [job, t(`services.${job}`)]) },
  { name: "provider_id", choices: places() },
  { name: "model" },
  { name: "voice" },
]
</script>

<script lang="ts">
addWords("services", {
  title: ["Speech and search models", "语音与检索模型"],
  about: [
    "One for each job, for everyone here. A local model is downloaded when it is first used.",
    "每种用途一个，供所有人使用。本地模型在首次使用时下载。",
  ],
  none: ["Without these there is no voice, and memory searches by keywords.", "未添加时没有语音，记忆只按关键词检索。"],
  add: ["Choose one", "选择模型"],
  job: ["Job", "用途"],
  hearing: ["Speech to text", "语音转文字"],
  speaking: ["Text to speech", "文字转语音"],
  embedding: ["Memory search by meaning", "按语义检索记忆"],
  provider_id: ["Runs at", "运行位置"],
  local: ["This machine", "本机"],
  model: ["Model", "模型"],
  modelHint: [
    "Empty for the usual one. On this machine: a Hugging Face name or a folder, or for speaking a Piper voice.",
    "留空则用常用模型。本机模型可填 Hugging Face 名称或文件夹；朗读则填 Piper 音色。",
  ],
  voice: ["Voice", "音色"],
  voiceHint: ["For text to speech at a provider.", "用于模型服务的文字转语音。"],
})
</script>

<template>
  <RecordList
    v-if="providers"
    path="/api/channels/services"
    section="services"
    :fields="fields"
    :fresh="{ job: JOBS[0], provider_id: null }"
    :name-of="(row: Schemas['ServiceOut']) => t(`services.${row.job}`)"
  >
    <template #about="{ row }">{{ places().find(([id]) => id === row.provider_id)?.[1] }} · {{ row.name }}</template>
  </RecordList>
</template>
