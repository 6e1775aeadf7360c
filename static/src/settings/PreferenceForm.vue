<script setup lang="ts">
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field } from "@/ui/fields"
import { toast } from "@/ui/toasts"

defineProps<{ section: string; fields: Field[] }>()
const [values] = loading(() => data(api.GET("/api/settings/preferences")))
const save = (body: Schemas["PreferencesFields"]) =>
  data(api.PUT("/api/settings/preferences", { body })).then(() => toast(t("action.saved")))
</script>

<template>
  <section class="stack">
    <h1>{{ t(`${section}.title`) }}</h1>
    <FieldForm v-if="values" :section="section" :fields="fields" :values="values" :save="save" />
  </section>
</template>
