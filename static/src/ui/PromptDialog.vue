<script setup lang="ts">
import { useTemplateRef, watch } from "vue"
import { t } from "@/i18n"
import { question } from "./prompt"

const dialog = useTemplateRef("dialog")
const input = useTemplateRef("input")

watch(question, (asked) => {
  input.value!.value = asked?.value ?? ""
  dialog.value!.showModal()
  input.value!.select()
})

function finish(text?: string) {
  question.value?.answer(text?.trim() || undefined)
  dialog.value!.close()
}
</script>

<template>
  <dialog ref="dialog" aria-labelledby="question" @cancel="finish()">
    <form @submit.prevent="finish(input?.value)">
      <label id="question" for="answer">{{ question?.label }}</label>
      <input id="answer" ref="input" maxlength="200" autocomplete="off" />
      <div class="row">
        <span class="grow" />
        <button type="button" @click="finish()">{{ t("action.cancel") }}</button>
        <button class="primary">{{ t("action.ok") }}</button>
      </div>
    </form>
  </dialog>
</template>

<style scoped>
form {
  display: grid;
  gap: 10px;
  width: min(300px, 70vw);
}
</style>
