<script setup lang="ts">
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field, Values } from "@/ui/fields"
import { toast } from "@/ui/toasts"

const [web] = loading(() => data(api.GET("/api/files/web")))
const isShown = ({ engine }: Values) => engine === "tavily"
const fields = (): Field[] => [
  {
    name: "engine",
    choices: [
      ["ddgs", t("web.ddgs")],
      ["tavily", "Tavily"],
    ],
  },
  { name: "url", required: true, isShown },
  { name: "api_key", type: "password", isShown },
  { name: "private", type: "long" },
]
const save = (body: Schemas["WebIn"]) => data(api.PUT("/api/files/web", { body })).then(() => toast(t("action.saved")))
</script>

<script lang="ts">
addWords("web", {
  title: ["Web and shell", "网络与命令行"],
  about: [
    "How everyone's agent searches. A fetch asks once for each domain in a chat.",
    "所有人的智能体如何搜索。在每个对话中，每个域名首次获取时会询问。",
  ],
  engine: ["Search with", "搜索方式"],
  ddgs: ["Public search engines, with no key", "公共搜索引擎，无需密钥"],
  url: ["Tavily's address", "Tavily 地址"],
  api_key: ["Tavily key", "Tavily 密钥"],
  api_keyHint: ["Empty keeps the stored key.", "留空则保留已存的密钥。"],
  private: ["Private addresses to allow", "允许访问的内网地址"],
  privateHint: [
    "One a line, such as http://wiki.lan:8080. Every member's fetches and commands can then reach them.",
    "每行一个，例如 http://wiki.lan:8080。所有成员的网页获取和命令都将能访问它们。",
  ],
  sandbox: [
    "Commands run in {name}, and see only their user's workspace.",
    "命令在 {name} 中运行，只能看到该用户的工作区。",
  ],
  bare: [
    "This server has no sandbox, so only you have a shell, and each command asks. On Linux, install bubblewrap and restart ATRI.",
    "此服务器没有沙箱，因此只有你能使用命令行，且每条命令都会询问。在 Linux 上请安装 bubblewrap 并重启 ATRI。",
  ],
})
</script>

<template>
  <section v-if="web" class="stack">
    <h1>{{ t("web.title") }}</h1>
    <p class="box" :class="{ bad: !web.sandbox }">
      {{ web.sandbox ? t("web.sandbox", { name: web.sandbox }) : t("web.bare") }}
    </p>
    <p class="dim">{{ t("web.about") }}</p>
    <FieldForm section="web" :fields="fields()" :values="web" :save="save" />
  </section>
</template>
