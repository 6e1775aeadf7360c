<script setup lang="ts">
import { reactive, ref } from "vue"
import { api, data, type Refusal, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import logo from "@/ui/logo.svg"
import { account } from "./account"
import AccountMenu from "./AccountMenu.vue"
import "./words"

const hash = location.hash.slice(1)
const token = location.pathname === "/setup" ? hash : ""
const isFirst = account.value?.needs_setup
const isSetup = ref(isFirst || !!token)
const isPairing = ref(hash.startsWith("pair="))
const form = reactive({ username: "", password: "" })
const error = ref("")

async function enter(call: Promise<Schemas["Account"]>) {
  try {
    account.value = await call
  } catch (failure) {
    error.value = (failure as Error).message
    if (!isFirst && (failure as Refusal).status === 403) isSetup.value = isPairing.value = false
  }
}

const submit = () =>
  enter(
    data(
      isSetup.value
        ? api.POST("/api/account/setup", { body: { ...form, token } })
        : api.POST("/api/account/login", { body: form }),
    ),
  )

if (isPairing.value) {
  history.replaceState(null, "", location.pathname)
  enter(data(api.POST("/api/account/pair", { body: { token: hash.slice("pair=".length) } })))
}
</script>

<template>
  <main>
    <AccountMenu class="corner" />
    <form @submit.prevent="submit">
      <img :src="logo" alt="" width="44" height="44" />
      <h1>{{ t(isSetup ? "account.welcome" : "account.signIn") }}</h1>
      <p v-if="isFirst" class="dim">{{ t(token ? "account.setupHint" : "account.needsLink") }}</p>
      <p v-else-if="isSetup || isPairing" class="dim">{{ t(isSetup ? "logins.invited" : "logins.pairing") }}</p>
      <template v-if="token || !isSetup">
        <label>
          {{ t("account.name") }}
          <input v-model="form.username" autocomplete="username" autocapitalize="none" required autofocus />
        </label>
        <label>
          {{ t("account.password") }}
          <input
            v-model="form.password"
            type="password"
            :autocomplete="isSetup ? 'new-password' : 'current-password'"
            required
          />
        </label>
        <p v-if="error" role="alert" class="bad">{{ inOwnLanguage(error) }}</p>
        <button class="primary">{{ t(isSetup ? "account.create" : "account.signIn") }}</button>
      </template>
    </form>
  </main>
</template>

<style scoped>
main {
  display: grid;
  place-items: center;
  height: 100%;
}
form {
  display: grid;
  gap: 14px;
  width: min(340px, 100% - 32px);
  padding: 28px;
  border: var(--edge);
  border-radius: 12px;
  background: var(--panel);
}
label {
  display: grid;
  gap: 5px;
}
input,
.primary {
  height: 36px;
}
.corner {
  position: absolute;
  top: 10px;
  right: 10px;
}
</style>
