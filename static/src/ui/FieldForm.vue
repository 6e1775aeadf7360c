<script setup lang="ts">
import { reactive, ref, useId } from "vue"
import { t, te } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import type { Field, Values } from "./fields"

const {
  section,
  values,
  save,
  action = undefined,
} = defineProps<{
  section: string
  fields: Field[]
  values: Values
  save(values: never): Promise<unknown>
  action?: string
}>()
const form = reactive({ ...values })
const [error, isBusy, id] = [ref(""), ref(false), useId()]
const hint = ({ name }: Field) => te(`${section}.${name}Hint`) && t(`${section}.${name}Hint`)

/** The server names a field as its API does. */
const labelled = (message: string) =>
  message.replace(/^(?:\w+\.)*(\w+):/, (all, name) => (te(`${section}.${name}`) ? `${t(`${section}.${name}`)}:` : all))

function set(field: Field, { target }: Event) {
  const input = target as HTMLInputElement & HTMLSelectElement
  const typed = { checkbox: input.checked, number: input.value ? input.valueAsNumber : null }[field.type as string]
  const value = field.choices ? field.choices[input.selectedIndex][0] : typed === undefined ? input.value : typed
  Object.assign(form, { [field.name]: value }, field.sets?.(value))
}

async function submit() {
  ;[error.value, isBusy.value] = ["", true]
  await save({ ...form } as never).catch((failure: Error) => (error.value = failure.message))
  isBusy.value = false
}
</script>

<template>
  <form class="stack" @submit.prevent="submit">
    <div
      v-for="field in fields.filter(({ isShown }) => isShown?.(form) ?? true)"
      :key="field.name"
      class="field"
      :class="{ switch: field.type === 'checkbox' }"
    >
      <label :for="id + field.name">{{ t(`${section}.${field.name}`) }}</label>
      <select v-if="field.choices" :id="id + field.name" @change="set(field, $event)">
        <option v-for="[value, label] in field.choices" :key="label" :selected="value === form[field.name]">
          {{ label }}
        </option>
      </select>
      <component
        :is="field.type === 'long' || field.type === 'code' ? 'textarea' : 'input'"
        v-else
        :id="id + field.name"
        v-bind="
          field.type === 'long' || field.type === 'code'
            ? { rows: field.type === 'code' ? 14 : 4 }
            : { type: field.type }
        "
        :class="{ code: field.type === 'code' }"
        :value="form[field.name] ?? ''"
        :checked="field.type === 'checkbox' ? form[field.name] : undefined"
        :required="field.required"
        :step="field.type === 'number' ? 'any' : undefined"
        :autocomplete="field.type === 'password' ? 'new-password' : 'off'"
        :aria-describedby="hint(field) ? `${id}${field.name}-hint` : undefined"
        @input="set(field, $event)"
      />
      <p v-if="hint(field)" :id="`${id}${field.name}-hint`" class="dim small">{{ hint(field) }}</p>
    </div>
    <p v-if="error" role="alert" class="bad words">{{ labelled(inOwnLanguage(error)) }}</p>
    <div class="row">
      <slot :form="form" />
      <span class="grow" />
      <button class="primary" :disabled="isBusy">{{ action ?? t("action.save") }}</button>
    </div>
  </form>
</template>

<style scoped>
form {
  gap: 12px;
}
.field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 3px;
}
.switch {
  grid-template-columns: auto minmax(0, 1fr);
  align-items: center;
  column-gap: 8px;
}
.switch input {
  order: -1;
}
.switch p {
  grid-column: 2;
}
</style>
