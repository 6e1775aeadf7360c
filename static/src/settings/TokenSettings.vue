<script setup lang="ts">
import { ref } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"

const [tokens, load] = loading(() => data(api.GET("/api/account/tokens")))
const [name, secret] = [ref(""), ref("")]
const address = location.origin

async function make() {
  secret.value = await data(api.POST("/api/account/tokens", { body: { name: name.value } }))
  name.value = ""
  await load()
}

const revoke = (token_id: number) =>
  data(api.DELETE("/api/account/tokens/{token_id}", { params: { path: { token_id } } })).then(load)
</script>

<script lang="ts">
addWords("tokens", {
  title: ["Tokens", "令牌"],
  about: [
    "A program with a token can edit your songs and chat as you. MCP clients connect to {address}/mcp.",
    "持有令牌的程序可以以你的身份编辑歌曲和对话。MCP 客户端连接 {address}/mcp。",
  ],
  name: ["Name of the client", "客户端名称"],
  make: ["Make a token", "生成令牌"],
  revoke: ["Revoke", "吊销"],
  once: ["Copy it now. It is shown only once.", "请立即复制，它只显示这一次。"],
})
</script>

<template>
  <section class="stack">
    <h1>{{ t("tokens.title") }}</h1>
    <p class="dim words">{{ t("tokens.about", { address }) }}</p>
    <div v-for="token in tokens" :key="token.id" class="box row">
      <span class="grow clipped">{{ token.name }}</span>
      <button class="filled" @click="revoke(token.id)">{{ t("tokens.revoke") }}</button>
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
  </section>
</template>
