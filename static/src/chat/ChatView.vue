<script setup lang="ts">
import { computed, nextTick, reactive, ref } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import PageLink from "@/ui/PageLink.vue"
import ChatComposer from "./ChatComposer.vue"
import ChatLog from "./ChatLog.vue"
import ChatPlan from "./ChatPlan.vue"
import { isOpen, type Conversation } from "./conversation"
import { readOffer } from "./sessions"
import { thinkingChoices } from "./words"

/** One chat: its log and its message box. Without a chat, the first message makes one and asks for it to be opened. */
const props = defineProps<{ chat?: Conversation; place(): Schemas["Place"] }>()
const emit = defineEmits<{ open: [id: number]; forked: [id: number] }>()
const [offer] = loading(readOffer)
const draft = ref("")
const wished = reactive<Schemas["ChatOptions"]>({})
const options = computed(() => {
  const { mode, model_id, thinking } = props.chat?.shown ?? wished
  return {
    mode: mode ?? "agent",
    model_id: model_id ?? offer.value?.usual,
    thinking: thinking ?? offer.value?.thinking,
  }
})
const pickers = computed(() => ({
  mode: { label: t("chat.mode"), choices: ["agent", "plan", "chat"].map((name) => [name, t(`mode.${name}`)]) },
  model_id: { label: t("chat.model"), choices: offer.value!.models.map(({ id, name }) => [id, name]) },
  thinking: { label: t("chat.level"), choices: thinkingChoices() },
}))
const used = computed(() => {
  const { context_share = 0, tokens = 0, cost = 0 } = props.chat?.shown ?? {}
  return (
    tokens &&
    t("chat.used", { share: Math.round(100 * context_share), tokens: tokens.toLocaleString(), cost: +cost.toFixed(3) })
  )
})

function pick(name: keyof typeof pickers.value, { target }: Event) {
  const change = { [name]: pickers.value[name].choices[(target as HTMLSelectElement).selectedIndex][0] }
  return props.chat ? props.chat.change(change) : Object.assign(wished, change)
}

async function send(text: string, files: string[] = []) {
  if (!props.chat) {
    emit("open", await data(api.POST("/api/chats", { body: { ...wished, project: props.place().project } })))
    await nextTick()
  }
  const { id } = props.chat!
  const next = await props.chat!.say(text, props.place(), files)
  if (next !== id) emit("open", next)
}
</script>

<template>
  <div class="column view">
    <p v-if="chat?.failure.value" class="empty">{{ inOwnLanguage(chat.failure.value) }}</p>
    <div v-else-if="chat?.messages.value.length" class="log grow" role="log" tabindex="0">
      <ChatLog
        :chat="chat"
        @again="(message, text) => chat!.sayAgain(message.id, text, place())"
        @fork="async (message) => emit('forked', await chat!.fork(message.id))"
      />
    </div>
    <div v-else-if="offer?.models.length" class="empty">
      <p>{{ t("chat.invitation") }}</p>
      <button v-for="n in 3" :key="n" class="filled example" @click="draft = t(`chat.example${n}`)">
        {{ t(`chat.example${n}`) }}
      </button>
    </div>
    <div v-if="offer?.models.length === 0" class="empty">
      <h3>{{ t("chat.noModel") }}</h3>
      <p>{{ t(account?.is_owner ? "chat.howToAdd" : "chat.askOwner") }}</p>
      <PageLink v-if="account?.is_owner" to="/settings/providers">{{ t("chat.addProvider") }}</PageLink>
    </div>
    <slot />
    <div v-if="offer?.models.length" class="stack foot">
      <ChatPlan v-if="chat" :chat="chat" />
      <ChatComposer
        v-model="draft"
        :commands="offer.commands"
        :is-running="isOpen(chat?.shown.status)"
        :send="send"
        @stop="chat?.stop()"
      >
        <slot name="beside" />
      </ChatComposer>
      <div class="row wraps dim small pickers">
        <select
          v-for="({ label, choices }, name) in pickers"
          :key="name"
          :aria-label="label"
          @change="pick(name, $event)"
        >
          <option v-for="[value, text] in choices" :key="`${value}`" :selected="value === options[name]">
            {{ text }}
          </option>
        </select>
        <span v-if="used" class="clipped used">{{ used }}</span>
      </div>
    </div>
  </div>
</template>

<style scoped>
/* Reversed, so that the browser keeps the end in view as a reply grows. */
.log {
  display: flex;
  flex-direction: column-reverse;
  overflow-y: auto;
}
.log > div {
  flex: 1 0 auto;
  padding: 12px max(12px, 50% - 380px);
}
.empty {
  overflow-y: auto;
}
.example {
  width: 100%;
  height: auto;
  padding: 7px 10px;
  color: var(--text);
  white-space: normal;
}
h3 {
  color: var(--text);
}
.foot {
  gap: 4px;
  padding: 8px max(8px, 50% - 384px) 4px;
}
.pickers {
  gap: 0 2px;
}
select {
  max-width: 150px;
  height: 24px;
  border: 0;
  background: var(--panel);
  field-sizing: content;
}
.used {
  padding-left: 8px;
}
</style>
