<script setup lang="ts">
import { computed } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { thinkingChoices } from "@/chat/words"
import { addWords, t } from "@/i18n"
import type { Field } from "@/ui/fields"
import PreferenceForm from "./PreferenceForm.vue"

const [offer] = loading(() => data(api.GET("/api/chats/offer")))
const fields = computed<Field[]>(() => {
  const models = (offer.value?.models ?? []).flatMap(({ id, name }) => (id ? [[id, name] as [number, string]] : []))
  return [
    { name: "model_id", choices: [[null, t("generation.first")], ...models] },
    { name: "thinking", choices: thinkingChoices() },
    { name: "transcriber_id", choices: [[null, t("generation.nobody")], ...models] },
    ...["temperature", "rounds", "tokens", "cost", "minutes"].map((name) => ({ name, type: "number" as const })),
  ]
})
</script>

<script lang="ts">
addWords("generation", {
  title: ["Generation", "生成"],
  model_id: ["Usual model", "默认模型"],
  first: ["The first that is set up", "第一个可用的模型"],
  thinking: ["Thinking in new chats", "新对话的思考强度"],
  transcriber_id: ["Describes images", "图片转述模型"],
  transcriber_idHint: ["For chats whose model cannot see them.", "用于模型看不了图片的对话。"],
  nobody: ["None", "无"],
  temperature: ["Temperature", "温度"],
  temperatureHint: ["0 to 2. Empty for the model's own.", "0 到 2。留空则用模型默认值。"],
  rounds: ["Most rounds in a turn", "每回合最多轮数"],
  tokens: ["Most tokens in a turn", "每回合最多 token 数"],
  cost: ["Highest cost of a turn", "每回合最高费用"],
  minutes: ["Most minutes of work in a turn", "每回合最长工作分钟数"],
  minutesHint: ["An empty limit does not apply.", "留空的上限不生效。"],
})
</script>

<template>
  <PreferenceForm section="generation" :fields="fields" />
</template>
