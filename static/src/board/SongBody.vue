<script setup lang="ts">
import { Pause, Play } from "@lucide/vue"
import { computed, ref } from "vue"
import { deckOf } from "@/audio/stage"
import { t } from "@/i18n"
import { setReference } from "@/music/menus"
import { controls, state } from "@/music/player"
import LinePlot from "@/studio/listen/LinePlot.vue"
import IconButton from "@/ui/IconButton.vue"
import { useBoard } from "./board"

/** A song of the library. Once it is the project's reference, it shows what the mix is compared with. */
const { song, name } = defineProps<{ song: number; name: string }>()
const { editor, reference, loadReference } = useBoard()
const isPlaying = computed(() => state.value.song === song && state.value.isPlaying)
const isBusy = ref(false)

function play() {
  if (isPlaying.value) return controls.pause()
  deckOf(editor.id)?.player.pause()
  return state.value.song === song ? controls.resume() : controls.playNow([song])
}

async function compare() {
  isBusy.value = true
  reference.value = await setReference(editor.id, song).finally(() => (isBusy.value = false))
}

loadReference()
</script>

<template>
  <div class="row">
    <IconButton
      :icon="isPlaying ? Pause : Play"
      :label="t(`transport.${isPlaying ? 'pause' : 'play'}`)"
      @click="play"
    />
    <p v-if="reference?.levels.name === name" class="small">
      {{ t("board.isReference", { lufs: reference.levels.lufs?.toFixed(1) }) }}
    </p>
    <button v-else class="filled" :disabled="isBusy" @click="compare">
      {{ t(isBusy ? "chat.working" : "board.compare") }}
    </button>
  </div>
  <LinePlot
    v-if="reference?.levels.name === name"
    :title="t('listen.spectrum')"
    :points="[...reference.spectrum.entries()]"
    :marks="[...reference.octaves.entries()]"
    :floor="-48"
  />
</template>
