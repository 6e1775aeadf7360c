<script setup lang="ts">
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import { toast } from "@/ui/toasts"
import "./words"

const { page } = defineProps<{ page: Schemas["MemoryPage"] }>()
const emit = defineEmits<{ saved: [] }>()

async function save({ text }: { text: string }) {
  await data(api.PUT("/api/memory/pages", { body: { ...page, text, before: page.text } }))
  toast(t("action.saved"))
  emit("saved")
}
</script>

<template>
  <FieldForm section="memory" :fields="[{ name: 'text', type: 'code' }]" :values="{ text: page.text }" :save="save" />
</template>
