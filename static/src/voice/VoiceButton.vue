<script setup lang="ts">
import { Ear, Mic } from "@lucide/vue"
import { onScopeDispose } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { Talk } from "./talk"
import { wishes } from "./wishes"

const props = defineProps<{ send(text: string): Promise<unknown> }>()
const [offer] = loading(() => data(api.GET("/api/channels/voice")))
const talk = new Talk(
  (text) => props.send(text),
  () => !!offer.value?.speaking,
)
const { state, wakes } = talk

function onKey(event: KeyboardEvent) {
  if (event.key !== wishes.value.key || !offer.value?.hearing) return
  event.preventDefault()
  if (event.type === "keyup") talk.release()
  else if (!event.repeat) talk.press(true)
}

const leaving = new AbortController()
for (const type of ["keydown", "keyup"] as const)
  addEventListener(type, onKey, { capture: true, signal: leaving.signal })
addEventListener("blur", () => talk.release(), leaving)
onScopeDispose(() => {
  leaving.abort()
  talk.close()
})
</script>

<template>
  <template v-if="offer?.hearing">
    <span v-if="state" class="dim small clipped" role="status">{{ t(`voice.${state}`) }}</span>
    <IconButton
      :icon="Ear"
      :label="t('voice.wake', { word: wishes.wakeWord })"
      :pressed="wakes"
      class="dim"
      @click="talk.wake(!wakes)"
    />
    <IconButton
      :icon="Mic"
      :label="t('voice.talk')"
      :keys="wishes.key"
      :pressed="state === 'listening'"
      class="dim"
      @click="talk.press(false)"
    />
  </template>
</template>
