<script setup lang="ts" generic="Row extends { id: number }">
import { Pencil, Plus, Trash2 } from "@lucide/vue"
import { shallowRef } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field, Values } from "@/ui/fields"
import IconButton from "@/ui/IconButton.vue"
import ModalDialog from "@/ui/ModalDialog.vue"

/** A list behind the server's four routes. Its section has the words `title`, `about`, `none` and `add`. */
const { path, nameOf } = defineProps<{
  path: string
  section: string
  fields: Field[] | ((row: Values) => Field[])
  fresh: Values
  nameOf(row: Row): string
  isFixed?(row: Row): boolean
}>()
const emit = defineEmits<{ saved: [row: Row, isNew: boolean] }>()
const send = <T,>(method: "get" | "post" | "put" | "delete", id?: unknown, body?: Values) =>
  data(api.request(method, `${path}${id ? `/${id}` : ""}` as never, { body } as never)) as Promise<T>
const [rows, load] = loading(() => send<Row[]>("get"))
const editing = shallowRef<Values>()

async function save(values: Values) {
  const row = await send<Row>(values.id ? "put" : "post", values.id, values)
  editing.value = undefined
  await load()
  emit("saved", row, !values.id)
}

const remove = (row: Row) => confirm(t("action.sure", { name: nameOf(row) })) && send("delete", row.id).then(load)
defineExpose({ load, rows, edit: (values: Values) => (editing.value = values) })
</script>

<template>
  <section class="stack" :aria-label="t(`${section}.title`)">
    <div class="row wraps">
      <h1 class="grow">{{ t(`${section}.title`) }}</h1>
      <slot name="actions" />
      <button class="primary" @click="editing = fresh"><Plus :size="15" />{{ t(`${section}.add`) }}</button>
    </div>
    <p class="dim">{{ t(`${section}.about`) }}</p>
    <p v-if="rows?.length === 0" class="empty box">{{ t(`${section}.none`) }}</p>
    <ul class="plain stack">
      <li v-for="row in rows" :key="row.id" class="box row wraps">
        <div class="grow name">
          <h2 class="clipped">{{ nameOf(row) }}</h2>
          <div class="dim words"><slot name="about" :row="row" /></div>
        </div>
        <slot :row="row" />
        <div v-if="!isFixed?.(row)" class="row">
          <IconButton :icon="Pencil" :label="t('action.edit')" @click="editing = row" />
          <IconButton :icon="Trash2" :label="t('action.remove')" @click="remove(row)" />
        </div>
      </li>
    </ul>
    <ModalDialog
      v-if="editing"
      :title="editing.id ? nameOf(editing as Row) : t(`${section}.add`)"
      :width="560"
      @close="editing = undefined"
    >
      <FieldForm
        :section="section"
        :fields="Array.isArray(fields) ? fields : fields(editing)"
        :values="editing"
        :save="save"
      />
    </ModalDialog>
  </section>
</template>

<style scoped>
.name {
  min-width: 160px;
}
</style>
