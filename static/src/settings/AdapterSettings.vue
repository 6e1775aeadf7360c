<script setup lang="ts">
import { onScopeDispose, ref, useTemplateRef } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { onNews } from "@/api/news"
import { addWords, t, when } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import type { Field } from "@/ui/fields"
import ModalDialog from "@/ui/ModalDialog.vue"
import RecordList from "./RecordList.vue"

type Adapter = Schemas["AdapterOut"]

const FIELDS: Field[] = [
  { name: "name", required: true },
  { name: "wake_words" },
  { name: "groups" },
  { name: "senders" },
  { name: "files_url" },
  { name: "enabled", type: "checkbox" },
]
const address = `${location.origin.replace("http", "ws")}/ws/onebot`
const [token, code, list] = [ref(""), ref(""), useTemplateRef<{ load(): unknown }>("list")]
const [bots, loadBots] = loading(() => data(api.GET("/api/channels/bots")))
const [senders, loadSenders] = loading(() => data(api.GET("/api/channels/senders")))
const timer = setInterval(() => Promise.allSettled([loadBots(), list.value?.load()]), 3000)
onScopeDispose(() => clearInterval(timer))
onNews("adapters", (news) => {
  if (news) code.value = ""
  return loadSenders()
})

async function renew({ id }: Adapter) {
  token.value = await data(api.POST("/api/channels/adapters/{id}/token", { params: { path: { id } } }))
  await loadBots()
}

const makeCode = async () => (code.value = await data(api.POST("/api/channels/code")))
const unlink = (id: number) =>
  data(api.DELETE("/api/channels/senders/{id}", { params: { path: { id } } })).then(loadSenders)
const askToRenew = (row: Adapter) => confirm(t("adapters.sure")) && renew(row)
const statusOf = ({ connected, enabled = true }: { connected: boolean; enabled?: boolean }) =>
  t(`adapters.${!enabled ? "off" : connected ? "connected" : "away"}`)
</script>

<script lang="ts">
addWords("adapters", {
  title: ["Adapters", "适配器"],
  about: [
    "Chat from QQ through a OneBot 11 client, such as NapCat. Only linked numbers are answered.",
    "通过 NapCat 等 OneBot 11 客户端在 QQ 上对话。只回应已绑定的号码。",
  ],
  none: ["Add an adapter, then give its address and token to the client.", "添加适配器，再把地址和令牌填入客户端。"],
  add: ["Add an adapter", "添加适配器"],
  name: ["Name", "名称"],
  wake_words: ["Wake words", "唤醒词"],
  wake_wordsHint: [
    "In a group it answers a mention, or a message that begins with one of these. Put commas between.",
    "在群里被提到，或消息以这些词开头时才回应。用逗号分隔。",
  ],
  groups: ["Allowed groups", "允许的群"],
  groupsHint: ["Group numbers. Empty allows any.", "群号。留空则不限。"],
  senders: ["Allowed senders", "允许的发送者"],
  sendersHint: ["QQ numbers. Empty allows any that is linked.", "QQ 号。留空则允许所有已绑定的号码。"],
  files_url: ["The client's file address", "客户端的文件地址"],
  files_urlHint: [
    "Only if it serves images and files from a private address, such as http://127.0.0.1:3000.",
    "仅当它从内网地址（如 http://127.0.0.1:3000）提供图片和文件时填写。",
  ],
  enabled: ["On", "启用"],
  any: ["any", "不限"],
  off: ["Off", "已停用"],
  connected: ["Connected", "已连接"],
  away: ["Not connected", "未连接"],
  seen: ["last seen {time}", "上次在线 {time}"],
  renew: ["New token", "更换令牌"],
  sure: ["The client will need the new token. Go on?", "客户端需要改用新令牌。继续吗？"],
  connect: ["Connect the client", "连接客户端"],
  address: ["Reverse WebSocket address", "反向 WebSocket 地址"],
  token: ["Token, shown only once", "令牌（只显示这一次）"],
  links: ["Linked QQ numbers", "已绑定的 QQ 号"],
  noBot: ["The owner has to add an adapter first.", "需要所有者先添加适配器。"],
  link: ["Link my number", "绑定我的号码"],
  code: ["Send this to the bot in private, within ten minutes", "请在十分钟内私聊发送给机器人"],
  unlink: ["Unlink", "解除绑定"],
})
</script>

<template>
  <RecordList
    v-if="account?.is_owner"
    ref="list"
    path="/api/channels/adapters"
    section="adapters"
    :fields="FIELDS"
    :fresh="{ name: 'QQ', wake_words: 'ATRI', enabled: true }"
    :name-of="(row: Adapter) => row.name"
    @saved="(row, isNew) => isNew && renew(row)"
  >
    <template #about="{ row }">
      <p>{{ t("adapters.groups") }}: {{ row.groups || t("adapters.any") }}</p>
      <p>{{ t("adapters.senders") }}: {{ row.senders || t("adapters.any") }}</p>
      <p v-if="row.seen && !row.connected">{{ t("adapters.seen", { time: when(row.seen) }) }}</p>
      <p v-if="row.trouble" class="bad">{{ inOwnLanguage(row.trouble) }}</p>
    </template>
    <template #default="{ row }">
      <span class="badge" :class="{ good: row.connected && row.enabled }">{{ statusOf(row) }}</span>
      <button class="filled" @click="askToRenew(row)">{{ t("adapters.renew") }}</button>
    </template>
  </RecordList>
  <section class="stack">
    <div class="row wraps">
      <h1 class="grow">{{ t("adapters.links") }}</h1>
      <button class="primary" :disabled="!bots?.length" @click="makeCode">{{ t("adapters.link") }}</button>
    </div>
    <p v-if="bots?.length === 0" class="dim">{{ t("adapters.noBot") }}</p>
    <p v-for="bot in bots" :key="bot.name" class="dim words">{{ bot.name }} {{ bot.account }} · {{ statusOf(bot) }}</p>
    <label v-if="code" class="column">{{ t("adapters.code") }}<input readonly :value="`/link ${code}`" /></label>
    <div v-for="{ id, number, bot, username } in senders" :key="id" class="box row">
      <span class="grow clipped">
        {{ number }} <span class="dim">· {{ bot }} · {{ username }}</span>
      </span>
      <button class="filled" @click="unlink(id)">{{ t("adapters.unlink") }}</button>
    </div>
  </section>
  <ModalDialog v-if="token" :title="t('adapters.connect')" @close="token = ''">
    <label class="column">{{ t("adapters.address") }}<input readonly :value="address" /></label>
    <label class="column">{{ t("adapters.token") }}<input readonly :value="token" /></label>
  </ModalDialog>
</template>

<style scoped>
.good {
  color: var(--good);
}
</style>
