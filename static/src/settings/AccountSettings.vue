<script setup lang="ts">
import { ref } from "vue"
import PairButton from "@/account/PairButton.vue"
import "@/account/words"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t, when } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import { toast } from "@/ui/toasts"

// In the order to try, as each browser also names those that it descends from.
const BROWSERS = ["Edg", "Firefox", "Chrome", "Safari"]
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"]

const [logins, load] = loading(() => data(api.GET("/api/account/logins")))
const [usage] = loading(() => data(api.GET("/api/account/usage")))
const changes = ref(0)

const nameOf = ({ browser }: Schemas["LoginOut"]) =>
  [BROWSERS, SYSTEMS]
    .flatMap((names) => names.find((name) => browser.includes(name))?.replace("Edg", "Edge") ?? [])
    .join(", ") || t("logins.unknown")

async function change(body: Schemas["Passwords"]) {
  await data(api.POST("/api/account/password", { body }))
  changes.value++
  toast(t("logins.changed"))
  await load()
}

const revoke = (login_id: string) =>
  data(api.DELETE("/api/account/logins/{login_id}", { params: { path: { login_id } } })).then(load)
</script>

<template>
  <section class="stack">
    <h1>{{ t("logins.title") }}</h1>
    <p v-if="usage" class="dim">
      {{
        t(usage.storage_mb === null ? "logins.used" : "logins.usedOf", {
          used: Math.ceil(usage.used_mb),
          most: usage.storage_mb,
        })
      }}
    </p>
    <FieldForm
      :key="changes"
      section="logins"
      :fields="[
        { name: 'old', type: 'password', required: true },
        { name: 'new', type: 'password', required: true },
      ]"
      :values="{}"
      :save="change"
      :action="t('logins.change')"
    />
  </section>
  <section class="stack">
    <div class="row wraps">
      <h1 class="grow">{{ t("logins.devices") }}</h1>
      <PairButton @done="load" />
    </div>
    <ul class="plain stack">
      <li v-for="login in logins" :key="login.id" class="box row">
        <div class="grow">
          <h2 class="clipped">{{ nameOf(login) }}</h2>
          <p class="dim">{{ login.address }} · {{ when(login.created) }}</p>
        </div>
        <span v-if="login.is_paired" class="badge">{{ t("logins.paired") }}</span>
        <span v-if="login.is_current" class="badge">{{ t("logins.current") }}</span>
        <button v-else class="filled" @click="revoke(login.id)">{{ t("logins.revoke") }}</button>
      </li>
    </ul>
  </section>
</template>
