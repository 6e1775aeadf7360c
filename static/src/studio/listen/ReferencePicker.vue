<script setup lang="ts">
import { X } from "@lucide/vue"
import { ref } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import { setReference } from "@/music/menus"
import IconButton from "@/ui/IconButton.vue"
import { useStudio } from "../studio"
import SongDialog from "./SongDialog.vue"

const { editor, player, song, heard } = useStudio()
const emit = defineEmits<{ changed: [] }>()
const { params } = editor
const [isOpen, isBusy] = [ref(false), ref(false)]
const [reference, load] = loading(() => data(api.GET("/api/library/projects/{id}/reference", { params })), heard)

async function doing(work: Promise<unknown>) {
  ;[isBusy.value, isOpen.value] = [true, false]
  await work.then(load).finally(() => (isBusy.value = false))
}

async function choose(id: number | null) {
  await doing(id ? setReference(editor.id, id) : data(api.DELETE("/api/library/projects/{id}/reference", { params })))
  if (id || heard.value) emit("changed")
}

function addClip(id: number) {
  const body = { song: id, start: song.bars.at(player.tick.value).start }
  return doing(data(api.POST("/api/library/projects/{id}/clips", { params, body })))
}
</script>

<script lang="ts">
addWords("reference", {
  choose: ["Choose a reference…", "选择参考曲…"],
  chosen: ["Reference: {name}", "参考曲：{name}"],
  remove: ["Compare with no song", "不再与参考曲比较"],
  use: ["Compare with it", "设为参考曲"],
  clip: ["Add as a clip", "加入为片段"],
})
</script>

<template>
  <div class="row">
    <button class="filled name" :disabled="isBusy" @click="isOpen = true">
      <span class="clipped">
        {{ isBusy ? t("chat.working") : reference ? t("reference.chosen", reference.levels) : t("reference.choose") }}
      </span>
    </button>
    <IconButton v-if="reference" :icon="X" :label="t('reference.remove')" @click="choose(null)" />
    <SongDialog v-if="isOpen" v-slot="{ song: { id } }" @close="isOpen = false">
      <button class="filled" @click="choose(id)">{{ t("reference.use") }}</button>
      <button @click="addClip(id)">{{ t("reference.clip") }}</button>
    </SongDialog>
  </div>
</template>

<style scoped>
.name {
  flex: initial;
  max-width: 300px;
}
</style>
