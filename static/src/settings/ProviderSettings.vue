<script setup lang="ts">
import { computed, ref, shallowRef } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import type { Field } from "@/ui/fields"
import ModalDialog from "@/ui/ModalDialog.vue"
import SearchBox from "@/ui/SearchBox.vue"
import RecordList from "./RecordList.vue"

type Provider = Schemas["ProviderOut"]

const [presets] = loading(() => data(api.GET("/api/settings/presets")))
const [models, loadModels] = loading(() => data(api.GET("/api/settings/models")))
const [offer] = loading(() => data(api.GET("/api/chats/offer")), models)
const given = computed(() => offer.value?.models.find(({ id }) => !id))
const listed = shallowRef<{ provider: Provider; models: Schemas["ModelFacts"][] }>()
const search = ref("")
const found = computed(() =>
  listed.value?.models.filter(({ name }) => name.toLowerCase().includes(search.value.toLowerCase())),
)
const ofPreset = (preset: unknown) => ({
  preset,
  ...presets.value![preset as string],
  name: presets.value![preset as string].label,
})
const fields = computed<Field[]>(() => [
  { name: "preset", choices: Object.entries(presets.value!).map(([name, { label }]) => [name, label]), sets: ofPreset },
  { name: "name", required: true },
  {
    name: "kind",
    choices: [
      ["openai", "OpenAI Chat Completions"],
      ["responses", "OpenAI Responses"],
      ["anthropic", "Anthropic Messages"],
    ],
  },
  { name: "url", required: true },
  { name: "api_key", type: "password" },
  { name: "shared", type: "checkbox" },
  { name: "monthly_cap", type: "number" },
])
const namesOf = ({ id }: Provider) =>
  models.value?.filter(({ provider_id }) => provider_id === id).map(({ name }) => name)

async function fetchModels(provider: Provider) {
  const params = { path: { id: provider.id } }
  listed.value = { provider, models: await data(api.POST("/api/settings/providers/{id}/models", { params })) }
}

const add = (facts: Schemas["ModelFacts"]) =>
  data(api.POST("/api/settings/models", { body: { ...facts, provider_id: listed.value!.provider.id } })).then(
    loadModels,
  )
</script>

<script lang="ts">
addWords("providers", {
  title: ["Providers", "模型服务"],
  about: [
    "Where the agent's models run. Keys are stored encrypted and never shown.",
    "智能体所用模型的来源。密钥加密保存，不会再显示。",
  ],
  none: ["Add a provider, then pick its models.", "请先添加模型服务，再选择模型。"],
  given: [
    "Until you pick a model here, the agent uses {name}, which ATRI was started with.",
    "在这里选择模型之前，智能体使用启动 ATRI 时指定的 {name}。",
  ],
  add: ["Add a provider", "添加模型服务"],
  preset: ["Service", "服务"],
  name: ["Name", "名称"],
  kind: ["Protocol", "协议"],
  url: ["Address", "地址"],
  api_key: ["API key", "API 密钥"],
  api_keyHint: [
    "Empty keeps the stored key. A local server may need none.",
    "留空则保留已存的密钥。本地服务可能不需要。",
  ],
  shared: ["Members may use it", "成员可以使用"],
  monthly_cap: ["Monthly cap for each member", "每位成员的每月限额"],
  monthly_capHint: [
    "In the currency of its models' prices. Empty for no limit.",
    "货币单位与模型价格相同。留空则不限。",
  ],
  fetch: ["Pick models", "选择模型"],
  noModels: ["No models picked yet", "尚未选择模型"],
  added: ["Added", "已添加"],
})
</script>

<template>
  <RecordList
    v-if="presets"
    path="/api/settings/providers"
    section="providers"
    :fields="fields"
    :fresh="ofPreset('openai')"
    :name-of="(row: Provider) => row.name"
    @saved="(row, isNew) => isNew && fetchModels(row)"
  >
    <template #about="{ row }">{{ row.url }} · {{ namesOf(row)?.join(", ") || t("providers.noModels") }}</template>
    <template #default="{ row }">
      <button class="filled" @click="fetchModels(row)">{{ t("providers.fetch") }}</button>
    </template>
  </RecordList>
  <p v-if="given" class="words">{{ t("providers.given", given) }}</p>
  <ModalDialog v-if="listed" :title="t('providers.fetch')" @close="listed = undefined">
    <SearchBox v-model="search" />
    <ul class="plain stack">
      <li v-for="model in found" :key="model.name" class="row">
        <span class="grow clipped">{{ model.name }}</span>
        <span v-if="namesOf(listed.provider)?.includes(model.name)" class="badge">{{ t("providers.added") }}</span>
        <button v-else class="filled" @click="add(model)">{{ t("action.add") }}</button>
      </li>
    </ul>
  </ModalDialog>
</template>
