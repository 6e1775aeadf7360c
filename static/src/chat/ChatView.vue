<script setup lang="ts">
import { computed, nextTick, reactive } from "vue"
import { account } from "@/account/account"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import PageLink from "@/ui/PageLink.vue"
import ChatComposer from "./ChatComposer.vue"
import ChatLog from "./ChatLog.vue"
import ChatPickers from "./ChatPickers.vue"
import ChatPlan from "./ChatPlan.vue"
import { isOpen, type Conversation } from "./conversation"
import { readOffer } from "./sessions"

/** One chat: its log and its message box. Without a chat, the first message makes one and asks for it to be opened. */
const props = defineProps<{
  chat?: Conversation
  place(): Schemas["Place"]
  /** Of several chats on a page, all but one leave the microphone and its key alone. */
  isDeaf?: boolean
}>()
const emit = defineEmits<{ open: [id: number]; forked: [id: number] }>()
const [offer] = loading(readOffer)
const draft = defineModel<string>("draft", { default: "" })
const wished = reactive<Schemas["ChatOptions"]>({})
const used = computed(() => {
  const { context_share = 0, tokens = 0, cost = 0 } = props.chat?.shown ?? {}
  return (
    tokens &&
    t("chat.used", { share: Math.round(100 * context_share), tokens: tokens.toLocaleString(), cost: +cost.toFixed(3) })
  )
})

const pick = (change: Schemas["ChatOptions"]) =>
  props.chat ? props.chat.change(change) : Object.assign(wished, change)

/** The log is reversed, so `scrollTop` falls below zero on the way up. */
function onScroll({ target }: Event) {
  const { scrollTop, scrollHeight, clientHeight } = target as Element
  if (props.chat!.hasOlder.value && scrollTop < 0 && scrollHeight + scrollTop < 1.5 * clientHeight)
    props.chat!.loadOlder()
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
    <div v-else-if="chat?.messages.value.length" class="log grow" role="log" tabindex="0" @scroll="onScroll">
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
        :is-deaf="isDeaf"
        :send="send"
        @stop="chat?.stop()"
      >
        <slot name="beside" />
      </ChatComposer>
      <div class="row wraps dim small pickers">
        <ChatPickers :offer="offer" :chosen="chat?.shown ?? wished" @pick="pick" />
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
  isolation: isolate;
  gap: 4px;
  padding: 8px max(8px, 50% - 384px) 4px;
}
.pickers {
  gap: 0 2px;
}
.used {
  padding-left: 8px;
}
</style>
