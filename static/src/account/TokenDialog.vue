<script setup lang="ts">
import { X } from "@lucide/vue"
import { onMounted, ref, useTemplateRef } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"

const dialog = useTemplateRef("dialog")
const tokens = ref<Schemas["TokenOut"][]>([])
const [name, secret] = [ref(""), ref("")]
const address = `${location.origin}/mcp`
const load = async () => (tokens.value = await data(api.GET("/api/account/tokens")))

async function make() {
  secret.value = await data(api.POST("/api/account/tokens", { body: { name: name.value } }))
  name.value = ""
  await load()
}

const revoke = (token_id: number) =>
  data(api.DELETE("/api/account/tokens/{token_id}", { params: { path: { token_id } } })).then(load)

onMounted(() => {
  dialog.value!.showModal()
  load()
})
</script>

<template>
  <dialog ref="dialog" :aria-label="t('tokens.title')">
    <div class="column">
      <div class="row">
        <h1 class="grow">{{ t("tokens.title") }}</h1>
        <IconButton :icon="X" :label="t('action.close')" @click="dialog?.close()" />
      </div>
      <p class="dim">{{ t("tokens.about", { address }) }}</p>
      <div v-for="token in tokens" :key="token.id" class="row">
        <span class="grow clipped">{{ token.name }}</span>
        <button @click="revoke(token.id)">{{ t("tokens.revoke") }}</button>
      </div>
      <form class="row" @submit.prevent="make">
        <input
          v-model="name"
          class="grow"
          required
          maxlength="200"
          :aria-label="t('tokens.name')"
          :placeholder="t('tokens.name')"
        />
        <button class="primary">{{ t("tokens.make") }}</button>
      </form>
      <label v-if="secret" class="column">{{ t("tokens.once") }}<input readonly :value="secret" /></label>
    </div>
  </dialog>
</template>

<style scoped>
dialog {
  width: min(480px, 94vw);
}
.column {
  gap: 10px;
}
</style>
