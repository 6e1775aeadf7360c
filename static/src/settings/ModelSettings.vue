<script setup lang="ts">
import { computed } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import type { Field } from "@/ui/fields"
import { toast } from "@/ui/toasts"
import RecordList from "./RecordList.vue"
import ServiceList from "./ServiceList.vue"

type Model = Schemas["ModelOut"]

const [providers] = loading(() => data(api.GET("/api/settings/providers")))
const fields = computed<Field[]>(() => [
  { name: "provider_id", choices: providers.value!.map(({ id, name }) => [id, name]) },
  { name: "name", required: true },
  { name: "window", type: "number", required: true },
  { name: "sees_images", type: "checkbox" },
  ...["max_tokens", "input_price", "cached_price", "output_price"].map((name) => ({ name, type: "number" as const })),
])

async function test({ id }: Model) {
  const seconds = await data(api.POST("/api/settings/models/{id}/test", { params: { path: { id } } }))
  toast(t("models.answered", { seconds: seconds.toFixed(1) }))
}
</script>

<script lang="ts">
addWords("models", {
  title: ["Models", "模型"],
  about: [
    "What each model can hold and what it costs. Prices are for a million tokens.",
    "各模型的容量与价格。价格按每百万 token 计。",
  ],
  none: ["Pick models under Providers, or add one by name.", "请在“模型服务”中选择模型，或按名称添加。"],
  add: ["Add a model", "添加模型"],
  provider_id: ["Provider", "模型服务"],
  name: ["Name", "名称"],
  window: ["Context window", "上下文窗口"],
  sees_images: ["Sees images", "能看图片"],
  max_tokens: ["Longest reply", "最长回复"],
  max_tokensHint: ["In tokens. Empty for the usual limit.", "单位为 token。留空则用常规上限。"],
  input_price: ["Input price", "输入价格"],
  cached_price: ["Cached input price", "缓存输入价格"],
  output_price: ["Output price", "输出价格"],
  test: ["Test", "测试"],
  answered: ["It answered in {seconds} s.", "已在 {seconds} 秒内回复。"],
  noPrice: ["no prices", "未设价格"],
})
</script>

<template>
  <RecordList
    v-if="providers"
    path="/api/settings/models"
    section="models"
    :fields="fields"
    :fresh="{ provider_id: providers[0]?.id ?? 0, window: 128000 }"
    :name-of="(row: Model) => row.name"
  >
    <template #about="{ row }">
      {{ providers.find(({ id }) => id === row.provider_id)?.name }} · {{ row.window?.toLocaleString() }} ·
      {{ row.input_price === null ? t("models.noPrice") : `${row.input_price} / ${row.output_price ?? 0}` }}
    </template>
    <template #default="{ row }">
      <button class="filled" @click="test(row)">{{ t("models.test") }}</button>
    </template>
  </RecordList>
  <ServiceList />
</template>
