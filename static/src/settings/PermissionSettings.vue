<script setup lang="ts">
import { computed, ref } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t, when } from "@/i18n"
import type { Field } from "@/ui/fields"
import PreferenceForm from "./PreferenceForm.vue"
import RecordList from "./RecordList.vue"

const before = ref(0)
const [log] = loading(
  () => data(api.GET("/api/settings/decisions", { params: { query: { before: before.value } } })),
  before,
)
const choices = (section: string, ...names: string[]) =>
  names.map((name): [string, string] => [name, t(`${section}.${name}`)])
const fields = computed<Field[]>(() => [
  { name: "effect", choices: choices("rules", "allow", "ask", "deny") },
  { name: "tool", required: true },
  { name: "subject" },
  ...(account.value?.is_owner ? [{ name: "for_everyone", type: "checkbox" as const }] : []),
])
const nameOf = ({ effect, tool, subject }: Schemas["RuleOut"]) => `${t(`rules.${effect}`)}: ${tool} ${subject}`
</script>

<script lang="ts">
addWords("permissions", {
  title: ["Permissions", "权限"],
  level: ["Level", "级别"],
  levelHint: [
    "Song edits never ask, as they can be undone. Destructive commands always ask.",
    "歌曲编辑可以撤销，因此从不询问。破坏性命令总是询问。",
  ],
  ask: ["Ask: before files, commands and the web", "询问：改文件、运行命令、上网之前"],
  auto: ["Auto: only before the web and outside tools", "自动：仅在上网和使用外部工具之前"],
  yolo: ["Yolo: never ask", "放手：从不询问"],
})
addWords("rules", {
  title: ["Rules", "规则"],
  about: [
    "A rule that denies always wins. One that asks comes before one that allows.",
    "拒绝规则总是优先，其次是询问，最后是允许。",
  ],
  none: ["No rules. The level decides.", "没有规则，由级别决定。"],
  add: ["Add a rule", "添加规则"],
  effect: ["Effect", "效果"],
  allow: ["Allow", "允许"],
  ask: ["Ask", "询问"],
  deny: ["Deny", "拒绝"],
  tool: ["Tool", "工具"],
  toolHint: ["A name, or a pattern such as midi_*", "名称，或 midi_* 这样的模式"],
  subject: ["Path, command or domain", "路径、命令或域名"],
  subjectHint: ["A pattern such as git *. Empty for any.", "如 git * 这样的模式。留空表示全部。"],
  for_everyone: ["Holds for every member", "对所有成员生效"],
})
addWords("audit", {
  title: ["Audit log", "审计日志"],
  none: ["Nothing has needed a decision yet.", "还没有需要决定的操作。"],
  older: ["Older", "更早"],
  allowed: ["Allowed", "已允许"],
  denied: ["Denied", "已拒绝"],
  once: ["Approved once", "批准一次"],
  chat: ["Approved for the chat", "本对话内批准"],
  edit: ["Edited", "已修改"],
  reject: ["Rejected", "已驳回"],
  respond: ["Answered", "已回应"],
})
addWords("auditBy", {
  user: ["by you", "由你"],
  rule: ["by a rule", "由规则"],
  level: ["by the level", "由级别"],
  mode: ["by the mode", "由模式"],
  chat: ["by an earlier approval", "由先前的批准"],
})
</script>

<template>
  <PreferenceForm
    section="permissions"
    :fields="[{ name: 'level', choices: choices('permissions', 'ask', 'auto', 'yolo') }]"
  />
  <RecordList
    path="/api/settings/rules"
    section="rules"
    :fields="fields"
    :fresh="{ effect: 'allow' }"
    :name-of="nameOf"
  >
    <template #about="{ row }">{{ row.for_everyone ? t("rules.for_everyone") : "" }}</template>
  </RecordList>
  <section class="stack">
    <h1>{{ t("audit.title") }}</h1>
    <p v-if="log?.length === 0" class="dim">{{ t("audit.none") }}</p>
    <div v-for="each in log" :key="each.id">
      <p class="code">{{ each.tool }} {{ each.subject }}</p>
      <p class="dim small">
        {{ t(`audit.${each.verdict}`) }} · {{ t(`auditBy.${each.by}`) }} · {{ when(each.created) }}
      </p>
    </div>
    <button v-if="log?.length === 100" class="filled" @click="before = log[99].id">{{ t("audit.older") }}</button>
  </section>
</template>
