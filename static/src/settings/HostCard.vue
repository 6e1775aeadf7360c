<script setup lang="ts">
import { computed, ref } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { useJob } from "@/api/jobs"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field, Values } from "@/ui/fields"
import JobProgress from "@/ui/JobProgress.vue"
import { toast } from "@/ui/toasts"

const { host } = defineProps<{ host: Schemas["HostOut"] }>()
const emit = defineEmits<{ changed: [] }>()
const params = { path: { id: host.id } }
const trouble = ref("")
const [devices] = loading(() =>
  data(api.GET("/api/hosts/{id}/devices", { params })).catch((error: Error) => void (trouble.value = error.message)),
)
const { job, follow, cancel } = useJob(() => emit("changed"))
const values = { ...host, ...host.card, folders: host.folders.join("\n"), allowed_names: host.allowed_names.join("\n") }
const lines = (text: unknown) =>
  `${text}`
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
const listed = <T,>(name: string, all: T[], label: (each: T) => string): Field => ({
  name,
  choices: all.map((each) => [each, label(each)]),
})
const fields = computed<Field[]>(() => [
  ...(["output", "input", "midi"] as const).map((name): Field => {
    const names = [...new Set(["", ...(devices.value?.[name] ?? []), host.card[name] ?? ""])]
    return { name, choices: names.map((each) => [each, each || t(name === "output" ? "hosts.usual" : "hosts.none")]) }
  }),
  listed("rate", [44100, 48000, 88200, 96000, 176400, 192000], (rate) => `${rate / 1000} kHz`),
  listed("buffer", [32, 64, 128, 256, 512, 1024, 2048], String),
  listed("format", ["f32", "i24", "i16"], (format) => t(`hosts.${format}`)),
  { name: "late_ms", type: "number", required: true },
  { name: "folders", type: "long" },
  { name: "allowed_names", type: "long" },
  ...(account.value?.is_owner && !host.is_builtin ? [{ name: "is_shared", type: "checkbox" } as const] : []),
])

async function save(form: Values) {
  const lists = { folders: lines(form.folders), allowed_names: lines(form.allowed_names) }
  const body = { name: host.name, is_shared: !!form.is_shared, card: form as Schemas["Settings"], ...lists }
  await data(api.PUT("/api/hosts/{id}", { params, body }))
}

const tone = (form: Values) => data(api.POST("/api/hosts/{id}/tone", { params, body: form as Schemas["Settings"] }))
async function measure(form: Values) {
  form.late_ms = await data(api.POST("/api/hosts/{id}/delay", { params, body: form as Schemas["Settings"] }))
}
const scan = (form: Values) =>
  save(form)
    .then(() => data(api.POST("/api/hosts/{id}/scan", { params })))
    .then(follow)
const remove = () =>
  confirm(t("action.sure", { name: host.name })) &&
  data(api.DELETE("/api/hosts/{id}", { params })).then(() => emit("changed"))
</script>

<template>
  <p v-if="trouble" role="status" class="bad">{{ inOwnLanguage(trouble) }}</p>
  <FieldForm
    class="card"
    section="hosts"
    :fields="fields"
    :values="values"
    :save="(form) => save(form).then(() => toast(t('action.saved')))"
  >
    <template #default="{ form }">
      <button type="button" class="filled" @click="tone(form)">{{ t("hosts.tone") }}</button>
      <button v-if="form.input" type="button" class="filled" @click="measure(form)">{{ t("hosts.measure") }}</button>
      <button type="button" class="filled" @click="scan(form)">{{ t("hosts.scan") }}</button>
      <button v-if="!host.is_builtin" type="button" @click="remove">{{ t("action.remove") }}</button>
    </template>
  </FieldForm>
  <JobProgress v-if="job" :job="job" @cancel="cancel" />
  <details v-if="host.plugin_names.length">
    <summary>{{ t("hosts.plugins", { count: host.plugin_names.length }) }}</summary>
    <p class="dim">{{ host.plugin_names.join(", ") }}</p>
  </details>
  <details v-if="Object.keys(host.failures).length">
    <summary>{{ t("hosts.failures", { count: Object.keys(host.failures).length }) }}</summary>
    <p v-for="(cause, path) in host.failures" :key="path" class="words">
      <span class="code">{{ path }}</span> {{ inOwnLanguage(cause) }}
    </p>
  </details>
</template>

<style scoped>
.card {
  grid-template-columns: repeat(auto-fill, minmax(min(260px, 100%), 1fr));
  align-items: start;
}
.card > :deep(:not(.field)) {
  grid-column: 1 / -1;
  flex-wrap: wrap;
}
</style>
