<script setup lang="ts">
import { ref } from "vue"
import type { Schemas } from "@/api/client"
import { addWords, t } from "@/i18n"
import type { Conversation, ToolCall } from "./conversation"
import DiffCard from "./DiffCard.vue"
import ProseText from "./ProseText.vue"
import { toolName } from "./words"

type Preview = { kind: "diff"; path: string; diff: string } | { kind: "concern"; about: string }
type Waiting =
  | { kind: "approval"; remembered: string[]; cards: Preview[] }
  | { kind: "mode"; mode: string; plan: string }
  | { kind: "question"; question: string; choices: string[]; multiple: boolean }

const { chat, messageId, call } = defineProps<{ chat: Conversation; messageId: number; call: ToolCall }>()
const waiting = call.waiting as Waiting
const given: Record<string, unknown> = JSON.parse(call.arguments.trim() || "{}")
const previews = waiting.kind === "approval" ? waiting.cards : []
const [words, edited, picked] = [ref(""), ref<string>(), ref<string[]>([])]
const respond = (decision: Schemas["Response"]["decision"], text = words.value, choices = picked.value) =>
  chat.respond({ message: messageId, call: call.id, decision, text, choices })
</script>

<script lang="ts">
addWords("concern", {
  destroys: ["This may delete files or work for good.", "此操作可能永久删除文件或已有的工作。"],
  network: ["It can reach the internet, and send your files there.", "它能访问互联网，并可能发送你的文件。"],
  unsandboxed: [
    "There is no sandbox: it can do all that you can on the server.",
    "没有沙箱：它在服务器上拥有你的全部权限。",
  ],
})
</script>

<template>
  <form
    class="box stack"
    :aria-label="t('run.asking')"
    @submit.prevent="respond(waiting.kind === 'question' ? 'once' : 'respond')"
  >
    <template v-if="waiting.kind === 'question'">
      <h3 class="words">{{ waiting.question }}</h3>
      <template v-for="choice in waiting.choices" :key="choice">
        <label v-if="waiting.multiple" class="row choice"
          ><input v-model="picked" type="checkbox" :value="choice" />{{ choice }}</label
        >
        <button v-else type="button" class="filled choice" @click="respond('once', words, [choice])">
          {{ choice }}
        </button>
      </template>
      <div class="row">
        <input v-model="words" class="grow" :aria-label="t('waiting.words')" :placeholder="t('waiting.words')" />
        <button class="primary" :disabled="!words && !picked.length">{{ t("waiting.answer") }}</button>
        <button type="button" @click="respond('reject')">{{ t("waiting.skip") }}</button>
      </div>
    </template>
    <template v-else>
      <template v-if="waiting.kind === 'mode'">
        <h3>{{ t("waiting.mode", { mode: t(`mode.${waiting.mode}`) }) }}</h3>
        <ProseText :text="waiting.plan" />
      </template>
      <template v-else>
        <h3>{{ t("waiting.approval") }} {{ toolName(call.name) }}</h3>
        <textarea
          v-if="edited !== undefined"
          v-model="edited"
          class="code"
          rows="6"
          :aria-label="t('waiting.arguments')"
        />
        <div v-else-if="previews[0]?.kind !== 'diff' || call.name === 'replace'" class="code given" tabindex="0">
          <p v-for="(value, name) in given" :key="name">
            <span class="dim">{{ name }}:</span> {{ value }}
          </p>
        </div>
        <template v-for="(card, at) in previews" :key="at">
          <DiffCard v-if="card.kind === 'diff'" :path="card.path" :diff="card.diff" />
          <p v-else class="bad">{{ t(`concern.${card.about}`) }}</p>
        </template>
      </template>
      <div class="row wraps">
        <button v-if="edited !== undefined" type="button" class="primary" @click="respond('edit', edited)">
          {{ t("waiting.run") }}
        </button>
        <template v-else>
          <button type="button" class="primary" @click="respond('once')">{{ t("waiting.once") }}</button>
          <template v-if="waiting.kind === 'approval'">
            <button v-if="waiting.remembered.length" type="button" class="filled" @click="respond('chat')">
              {{ t("waiting.chat") }}
            </button>
            <button type="button" class="filled" @click="edited = JSON.stringify(given, null, 2)">
              {{ t("waiting.edit") }}
            </button>
          </template>
        </template>
        <button type="button" class="filled" @click="respond('reject')">{{ t("waiting.reject") }}</button>
      </div>
      <div class="row">
        <input v-model="words" class="grow" :aria-label="t('waiting.instead')" :placeholder="t('waiting.instead')" />
        <button class="filled" :disabled="!words">{{ t("waiting.respond") }}</button>
      </div>
    </template>
  </form>
</template>

<style scoped>
form {
  border-color: var(--warn);
  background: color-mix(in srgb, var(--warn) 6%, var(--panel));
}
.given {
  max-height: 240px;
  overflow-y: auto;
}
.choice {
  justify-content: start;
  gap: 8px;
  height: auto;
  min-height: 28px;
  text-align: left;
  white-space: normal;
}
</style>
