<script setup lang="ts">
import { account } from "@/account/account"
import { t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field } from "@/ui/fields"
import { toast } from "@/ui/toasts"
import { KEYS, LANGUAGES, wishes } from "@/voice/wishes"
import ServiceList from "./ServiceList.vue"

const fields = (): Field[] => [
  { name: "key", choices: KEYS.map((key) => [key, key]) },
  { name: "wakeWord", required: true },
  { name: "language", choices: [["", t("voice.detect")], ...Object.entries(LANGUAGES)] },
  { name: "speaks", type: "checkbox" },
]

async function save(values: typeof wishes.value) {
  if (!/^.{3,40}$/.test(values.wakeWord.trim())) throw new Error(t("voice.badWord"))
  wishes.value = values
  toast(t("action.saved"))
}
</script>

<template>
  <section class="stack">
    <h1>{{ t("voice.title") }}</h1>
    <p class="dim">{{ t("voice.about") }}</p>
    <FieldForm section="voice" :fields="fields()" :values="wishes" :save="save" />
  </section>
  <ServiceList v-if="account?.is_owner" />
</template>
