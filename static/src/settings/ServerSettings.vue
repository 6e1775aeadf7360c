<script setup lang="ts">
import { computed, reactive, ref, shallowRef, useTemplateRef } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field, Values } from "@/ui/fields"
import ModalDialog from "@/ui/ModalDialog.vue"
import RecordList from "./RecordList.vue"

type Server = Schemas["ServerOut"]
type Proposed = Schemas["ServerProposed"]

const isOwner = account.value?.is_owner
const list = useTemplateRef<{ load(): Promise<void>; edit(values: Values): void; rows?: Server[] }>("list")
const [beside] = loading(() => data(api.GET("/api/mcp/beside")))
const [isPasting, pasted, inspected, testing] = [
  ref(false),
  ref<Proposed[]>([]),
  shallowRef<Server>(),
  reactive(new Set<number>()),
]
const proposed = computed(() =>
  [...pasted.value, ...(beside.value?.proposed ?? [])].filter(
    ({ name }) => !list.value?.rows?.some((row) => row.name === name),
  ),
)
const FRESH = { auth: "bearer", seconds: 60, enabled: true }

function fields(row: Values): Field[] {
  const auth = ["bearer", "oauth", "credentials"].map((name): [string, string] => [name, t(`servers.${name}`)])
  const ofAddress: Field[] = [
    { name: "url", required: true },
    { name: "auth", choices: auth },
    { name: "api_key", type: "password" },
    { name: "client_id" },
    { name: "issuer" },
    { name: "scopes" },
  ]
  return [
    { name: "name", required: true },
    ...(row.command || row.isCommand ? [{ name: "command", required: true }] : ofAddress),
    { name: "variables", type: "long" },
    { name: "seconds", type: "number", required: true },
    ...(isOwner ? [{ name: "shared", type: "checkbox" } as const] : []),
  ]
}

const at = ({ id }: Server) => ({ params: { path: { id } } })

async function test(row: Server) {
  testing.add(row.id)
  await data(api.POST("/api/mcp/servers/{id}/test", at(row))).finally(() => testing.delete(row.id))
  await list.value?.load()
}

async function saved(row: Server) {
  await list.value?.load()
  if (row.enabled) await test(row)
}

const flip = (row: Server) =>
  data(api.PUT("/api/mcp/servers/{id}", { ...at(row), body: { ...row, enabled: !row.enabled } })).then(saved)
const accept = (body: Proposed) =>
  body.problem ? list.value!.edit({ ...body }) : data(api.POST("/api/mcp/servers", { body })).then(saved)
const signIn = async (row: Server) => location.assign(await data(api.POST("/api/mcp/servers/{id}/sign-in", at(row))))
const signOut = (row: Server) => data(api.POST("/api/mcp/servers/{id}/sign-out", at(row))).then(list.value!.load)

async function paste(body: Schemas["Pasted"]) {
  pasted.value = await data(api.POST("/api/mcp/parse", { body }))
  isPasting.value = false
}
</script>

<script lang="ts">
addWords("servers", {
  title: ["MCP servers", "MCP 服务器"],
  about: [
    "Other programs' tools, for your agent. It asks before it uses one.",
    "供智能体使用的外部工具。使用前会先询问。",
  ],
  none: [
    "Add a server, or paste the .mcp.json that you use elsewhere.",
    "添加服务器，或粘贴你在别处使用的 .mcp.json。",
  ],
  add: ["Add an address", "添加地址"],
  addCommand: ["Add a command", "添加命令"],
  paste: ["Paste .mcp.json", "粘贴 .mcp.json"],
  text: ["Text of the file", "文件内容"],
  read: ["Read", "读取"],
  name: ["Name", "名称"],
  url: ["Address", "地址"],
  command: ["Command", "命令"],
  commandHint: [
    "It runs on the server with your rights, outside the sandbox.",
    "它将以你的权限在服务器上运行，不在沙箱内。",
  ],
  auth: ["Sign-in", "登录方式"],
  bearer: ["None, or a bearer token", "无，或 Bearer 令牌"],
  oauth: ["OAuth, in the browser", "OAuth（浏览器登录）"],
  credentials: ["OAuth, with client credentials", "OAuth（客户端凭据）"],
  api_key: ["Token or client secret", "令牌或客户端密钥"],
  api_keyHint: ["Empty keeps the stored one.", "留空则保留已存的值。"],
  client_id: ["OAuth client ID", "OAuth 客户端 ID"],
  client_idHint: ["Empty lets ATRI register itself.", "留空则由 ATRI 自行注册。"],
  issuer: ["OAuth authorization server", "OAuth 授权服务器"],
  scopes: ["OAuth scopes", "OAuth 权限范围"],
  variables: ["Headers or environment", "请求头或环境变量"],
  variablesHint: [
    "NAME=value on each line. Stored encrypted. Empty keeps the stored ones.",
    "每行一个 NAME=value，加密保存。留空则保留已存的值。",
  ],
  seconds: ["Seconds for a call", "每次调用的秒数上限"],
  shared: ["Members may use it, with your keys", "成员可用你的密钥使用"],
  enabled: ["On", "启用"],
  test: ["Test", "测试"],
  testing: ["Connecting…", "正在连接…"],
  offers: ["Tools: {count}", "工具：{count}"],
  signIn: ["Sign in", "登录"],
  signOut: ["Sign out", "退出登录"],
  proposed: ["Proposed", "待添加"],
  proposedAbout: [
    "From what you pasted, or your workspace's .mcp.json, which an agent can write. Add only what you trust.",
    "来自粘贴的内容或工作区的 .mcp.json（智能体可以写入该文件）。请只添加你信任的。",
  ],
  ownersOnly: ["Only the owner can add a command", "只有所有者能添加命令"],
  fromOwner: ["Shared by the owner: {names}", "所有者共享：{names}"],
  extensions: ["Extensions", "扩展"],
  loaded: ["Loaded", "已加载"],
})
</script>

<template>
  <RecordList
    ref="list"
    path="/api/mcp/servers"
    section="servers"
    :fields="fields"
    :fresh="FRESH"
    :name-of="(row: Server) => row.name"
    @saved="saved"
  >
    <template #actions>
      <button class="filled" @click="isPasting = true">{{ t("servers.paste") }}</button>
      <button v-if="isOwner" class="filled" @click="list!.edit({ ...FRESH, isCommand: true })">
        {{ t("servers.addCommand") }}
      </button>
    </template>
    <template #about="{ row }">
      <p>{{ row.url || row.command }}</p>
      <p v-if="testing.has(row.id)" role="status">{{ t("servers.testing") }}</p>
      <p v-else-if="row.problem" class="bad">{{ inOwnLanguage(row.problem) }}</p>
    </template>
    <template #default="{ row }">
      <label class="row"
        ><input type="checkbox" :checked="row.enabled" @change="flip(row)" />{{ t("servers.enabled") }}</label
      >
      <button v-if="row.tools.length + row.resources.length" @click="inspected = row">
        {{ t("servers.offers", { count: row.tools.length }) }}
      </button>
      <template v-if="row.auth === 'oauth'">
        <button v-if="row.problem || !row.tools.length" class="primary" @click="signIn(row)">
          {{ t("servers.signIn") }}
        </button>
        <button v-else class="filled" @click="signOut(row)">{{ t("servers.signOut") }}</button>
      </template>
      <button class="filled" :disabled="testing.has(row.id)" @click="test(row)">{{ t("servers.test") }}</button>
    </template>
  </RecordList>
  <p v-if="beside?.shared.length">{{ t("servers.fromOwner", { names: beside.shared.join(", ") }) }}</p>
  <p v-if="beside?.problem" class="bad words">{{ inOwnLanguage(beside.problem) }}</p>
  <section v-if="proposed.length" class="stack" :aria-label="t('servers.proposed')">
    <h2>{{ t("servers.proposed") }}</h2>
    <p class="dim">{{ t("servers.proposedAbout") }}</p>
    <div v-for="(each, number) in proposed" :key="number" class="box row">
      <div class="grow">
        <h3>{{ each.name }}</h3>
        <p class="code">{{ each.url || each.command }}</p>
        <p class="code dim">{{ each.variables }}</p>
        <p v-if="each.command && !isOwner" class="bad">{{ t("servers.ownersOnly") }}</p>
        <p v-else-if="each.problem" class="bad words">{{ inOwnLanguage(each.problem) }}</p>
        <p v-else-if="each.command" class="dim">{{ t("servers.commandHint") }}</p>
      </div>
      <button v-if="isOwner || !each.command" class="filled" @click="accept(each)">
        {{ t(each.problem ? "action.edit" : "action.add") }}
      </button>
    </div>
  </section>
  <section v-if="beside && Object.keys(beside.extensions).length" class="stack">
    <h2>{{ t("servers.extensions") }}</h2>
    <p v-for="(problem, name) in beside.extensions" :key="name" class="box words">
      <strong>{{ name }}</strong> · <span :class="problem ? 'bad' : 'dim'">{{ problem || t("servers.loaded") }}</span>
    </p>
  </section>
  <ModalDialog v-if="isPasting" :title="t('servers.paste')" :width="560" @close="isPasting = false">
    <FieldForm
      section="servers"
      :fields="[{ name: 'text', type: 'code', required: true }]"
      :values="{}"
      :save="paste"
      :action="t('servers.read')"
    />
  </ModalDialog>
  <ModalDialog v-if="inspected" :title="inspected.name" :width="640" @close="inspected = undefined">
    <div v-for="each in [...inspected.tools, ...inspected.resources]" :key="each.name">
      <h3 class="code">{{ each.name }}</h3>
      <p class="dim words">{{ each.description }}</p>
    </div>
  </ModalDialog>
</template>

<style scoped>
@media (max-width: 760px) {
  section :deep(:is(h1, .name)) {
    flex-basis: 100%;
  }
}
label {
  padding-right: 6px;
}
</style>
