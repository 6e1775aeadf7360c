<script setup lang="ts">
import { ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import ProseText from "@/chat/ProseText.vue"
import { download, fileAddress } from "@/files/addresses"
import { t } from "@/i18n"
import { go } from "@/route"
import FieldForm from "@/ui/FieldForm.vue"
import ModalDialog from "@/ui/ModalDialog.vue"
import { aboutSkill } from "./about"

/** Without a skill, it makes a new one. */
const { kind, skill = undefined } = defineProps<{
  kind: Schemas["SkillShown"]["kind"]
  skill?: Schemas["SkillShown"]
}>()
const emit = defineEmits<{ close: [] }>()
const edits = ref(!skill)
const params = { path: { kind, name: skill?.name ?? "" } }
const exported = `/api/skills/export?${new URLSearchParams(params.path)}`

async function save(body: Schemas["SkillIn"]) {
  await data(
    skill ? api.PUT("/api/skills/{kind}/{name}", { params, body }) : api.POST("/api/skills/{kind}", { params, body }),
  )
  emit("close")
}

async function remove() {
  if (!confirm(t("action.sure", params.path))) return
  await data(api.DELETE("/api/skills/{kind}/{name}", { params }))
  emit("close")
}
</script>

<template>
  <ModalDialog :title="skill?.name ?? t(`skills.${kind}New`)" :width="760" @close="emit('close')">
    <FieldForm
      v-if="edits || !skill"
      section="skills"
      :fields="[{ name: 'source', type: 'code', required: true }]"
      :values="{ source: skill?.source ?? t(`skills.${kind}Start`) }"
      :save="save"
    />
    <template v-else>
      <p :class="skill.problem ? 'bad' : 'dim'" class="words">{{ aboutSkill(skill) }}</p>
      <p v-if="skill.tools" class="words">{{ t("skills.tools") }} {{ skill.tools.join(", ") || "–" }}</p>
      <p v-if="skill.files.length" class="words">{{ t("skills.files") }} {{ skill.files.join(", ") }}</p>
      <div class="row wraps">
        <button class="primary" @click="skill.path ? go(fileAddress(skill.path)) : (edits = true)">
          {{ t(skill.origin === "own" || skill.path ? "action.edit" : "skills.copy") }}
        </button>
        <button class="filled" @click="download(exported)">
          {{ t("skills.export") }}
        </button>
        <button v-if="skill.origin === 'own'" class="filled" @click="remove">{{ t("action.remove") }}</button>
      </div>
      <ProseText :text="skill.body" />
    </template>
  </ModalDialog>
</template>
