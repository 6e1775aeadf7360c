<script setup lang="ts">
import { Plus } from "@lucide/vue"
import { computed, ref, shallowRef } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { download } from "@/files/addresses"
import { addWords, t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import PageFrame from "@/ui/PageFrame.vue"
import { pickFiles } from "@/ui/prompt"
import SearchBox from "@/ui/SearchBox.vue"
import { toast } from "@/ui/toasts"
import { aboutSkill } from "./about"
import SkillDialog from "./SkillDialog.vue"

type Skill = Schemas["SkillListed"]

const KINDS = ["skill", "agent"] as const
const [all, load] = loading(() => data(api.GET("/api/skills")))
const [kind, search, problems] = [ref<Skill["kind"]>("skill"), ref(""), ref<string[]>([])]
const opened = shallowRef<{ skill?: Schemas["SkillShown"] }>()
const found = computed(() =>
  all.value?.filter(
    (each) =>
      each.kind === kind.value && `${each.name} ${each.description}`.toLowerCase().includes(search.value.toLowerCase()),
  ),
)
const at = ({ kind, name }: Skill) => ({ params: { path: { kind, name } } })
const open = async (row: Skill) => (opened.value = { skill: await data(api.GET("/api/skills/{kind}/{name}", at(row))) })
const flip = (row: Skill, name: "enabled" | "shared") =>
  data(api.PATCH("/api/skills/{kind}/{name}", { ...at(row), body: { ...row, [name]: !row[name] } })).finally(load)

async function bring(files: File[]) {
  const form = new FormData()
  for (const file of files.filter(({ webkitRelativePath }) => !/\/(\.git|node_modules)\//.test(webkitRelativePath))) {
    form.append("files", file)
    form.append("paths", file.webkitRelativePath || file.name)
  }
  if (!form.has("files")) return
  const params = { query: { kind: kind.value } }
  const done = await data(api.POST("/api/skills/import", { params, body: { files: [] }, bodySerializer: () => form }))
  problems.value = done.problems
  if (done.added.length) toast(t("skills.imported", { names: done.added.slice(0, 20).join(", ") }))
  await load()
}

function close() {
  opened.value = undefined
  load()
}
</script>

<script lang="ts">
addWords("skills", {
  skill: ["Skills", "技能"],
  agent: ["Agents", "智能体"],
  skillAbout: [
    "Know-how that the agent loads when it fits the job, or when you type /name. Those in your workspace's .claude/skills count too.",
    "智能体在需要时加载的知识，也可输入 /名称 调用。工作区 .claude/skills 中的技能同样有效。",
  ],
  agentAbout: [
    "Subagents beside the built-in arranger, mix engineer, critic and researcher. Those in your workspace's .claude/agents count too.",
    "内置的编曲、混音、评论和研究之外的子智能体。工作区 .claude/agents 中的定义同样有效。",
  ],
  skillNew: ["New skill", "新建技能"],
  agentNew: ["New agent", "新建智能体"],
  skillStart: [
    "---\nname: my-skill\ndescription: When the agent should use this.\n---\n\nWhat it should know and do.\n",
    "---\nname: my-skill\ndescription: 智能体应在何时使用。\n---\n\n需要了解和完成的事。\n",
  ],
  agentStart: [
    "---\nname: my-agent\ndescription: What to hand to this agent.\ntools: midi_*, listen\nmaxTurns: 25\n---\n\nYou are…\n",
    "---\nname: my-agent\ndescription: 适合交给它的任务。\ntools: midi_*, listen\nmaxTurns: 25\n---\n\n你是……\n",
  ],
  none: ["None here. Write one, or import a file, folder or zip.", "这里还没有。可以新建，或导入文件、文件夹或 zip。"],
  import: ["Import files", "导入文件"],
  importFolder: ["Import a folder", "导入文件夹"],
  imported: ["Imported {names}", "已导入 {names}"],
  export: ["Export", "导出"],
  exportAll: ["Export mine", "导出我的全部"],
  enabled: ["On", "启用"],
  share: ["Shared", "共享"],
  built_in: ["Built in", "内置"],
  shared: ["From the owner", "来自所有者"],
  workspace: ["Workspace", "工作区"],
  source: ["Text", "内容"],
  copy: ["Edit a copy", "编辑副本"],
  tools: ["Tools:", "工具："],
  files: ["Files:", "文件："],
})
</script>

<template>
  <PageFrame>
    <main class="sheet" @dragover.prevent @drop.prevent="bring([...$event.dataTransfer!.files])">
      <div class="row wraps">
        <h1 class="grow">{{ t(`skills.${kind}`) }}</h1>
        <button class="filled" @click="pickFiles({ accept: '.md,.zip,.skill' }).then(bring)">
          {{ t("skills.import") }}
        </button>
        <button class="filled" @click="pickFiles({ webkitdirectory: true }).then(bring)">
          {{ t("skills.importFolder") }}
        </button>
        <button
          v-if="all?.some(({ origin }) => origin === 'own')"
          class="filled"
          @click="download('/api/skills/export')"
        >
          {{ t("skills.exportAll") }}
        </button>
        <button class="primary" @click="opened = {}"><Plus :size="15" />{{ t(`skills.${kind}New`) }}</button>
      </div>
      <div class="row">
        <button v-for="each in KINDS" :key="each" :aria-pressed="kind === each" @click="kind = each">
          {{ t(`skills.${each}`) }}
        </button>
        <SearchBox v-model="search" class="grow" />
      </div>
      <p class="dim">{{ t(`skills.${kind}About`) }}</p>
      <p v-if="problems.length" role="alert" class="box bad words">{{ inOwnLanguage(problems.join("\n")) }}</p>
      <p v-if="found?.length === 0" class="empty box">{{ t("skills.none") }}</p>
      <ul class="plain stack">
        <li v-for="row in found" :key="row.name" class="box">
          <div class="row">
            <h2 class="grow row">
              <a href="#" class="clipped" @click.prevent="open(row)">{{ row.name }}</a>
              <span v-if="row.origin !== 'own'" class="badge">{{ t(`skills.${row.origin}`) }}</span>
            </h2>
            <label v-if="row.origin === 'own' && account?.is_owner" class="row">
              <input type="checkbox" :checked="row.shared" @change="flip(row, 'shared')" />{{ t("skills.share") }}
            </label>
            <label v-if="!row.problem" class="row">
              <input type="checkbox" :checked="row.enabled" @change="flip(row, 'enabled')" />{{ t("skills.enabled") }}
            </label>
          </div>
          <p class="about words" :class="row.problem ? 'bad' : 'dim'">{{ aboutSkill(row) }}</p>
        </li>
      </ul>
      <SkillDialog v-if="opened" :kind="kind" :skill="opened.skill" @close="close" />
    </main>
  </PageFrame>
</template>

<style scoped>
@media (max-width: 760px) {
  h1 {
    flex-basis: 100%;
  }
}
h2 {
  gap: 8px;
}
h2 a {
  text-decoration: none;
}
.badge {
  font-weight: 400;
}
label {
  flex: none;
  padding: 3px 0 3px 8px;
}
.about {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>
