<script setup lang="ts">
import { named } from "./plugins"
import { FolderOpen } from "@lucide/vue"
import { computed, onMounted, ref, useTemplateRef, watchEffect } from "vue"
import { api, data, newKey, type Schemas } from "@/api/client"
import { language, t, te } from "@/i18n"
import chinese from "@/i18n/zhSounds"
import type { Instrument, Track } from "@/song/types"
import IconButton from "@/ui/IconButton.vue"
import { pickFile } from "@/ui/prompt"
import SearchBox from "@/ui/SearchBox.vue"
import { useStudio } from "../studio"
import { bringIn } from "../timeline/dropping"

type Sound = Schemas["Sound"]

const { track } = defineProps<{ track: Track }>()
const studio = useStudio()
const { editor, player, catalog } = studio
const search = ref("")
const own = ref<Sound[]>([])
const list = useTemplateRef("list")
const group = newKey() // trying one sound after another is a single undo step

const idOf = (sound: Instrument | null) =>
  sound?.kind === "sampler"
    ? `${sound.soundfont?.hash} ${sound.bank} ${sound.program}`
    : sound?.kind === "synth"
      ? sound.preset
      : sound?.plugin.name
const soundName = ({ name }: Sound) => (language.value === "zh-CN" && chinese[name]) || name
const familyName = ({ family }: Sound) => (te(`family.${family}`) ? t(`family.${family}`) : family)
const hosted = computed(() =>
  studio.plugins.instruments.value.map((each): Sound => ({
    name: each.name,
    family: t("rack.plugin"),
    instrument: { kind: "plugin", plugin: named(each), params: {} },
  })),
)
const sounds = computed(() => [...hosted.value, ...own.value, ...(catalog.value?.sounds ?? [])])
const found = computed(() =>
  sounds.value.filter((sound) =>
    search.value
      .toLowerCase()
      .split(/\s+/)
      .every((word) =>
        `${sound.name} ${soundName(sound)} ${sound.family} ${familyName(sound)}`.toLowerCase().includes(word),
      ),
  ),
)
const chosen = computed(() => found.value.findIndex(({ instrument }) => idOf(instrument) === idOf(track.instrument)))
const bankCount = computed(
  () =>
    new Set(studio.song.tracks.map(({ instrument }) => instrument?.kind === "sampler" && instrument.soundfont?.hash))
      .size,
)

watchEffect(
  async () =>
    (own.value = bankCount.value ? await data(api.GET("/api/projects/{id}/sounds", { params: editor.params })) : []),
)

const showChosen = (block: ScrollLogicalPosition) =>
  list.value?.querySelector("[aria-selected=true]")?.scrollIntoView({ block, inline: "nearest" })
onMounted(() => showChosen("center"))

async function choose(sound?: Sound) {
  if (!sound || (sound.instrument.kind === "plugin" && idOf(sound.instrument) === idOf(track.instrument))) return
  const { instrument, family } = sound
  const isUnnamed =
    /^Track \d+$/.test(track.name) || sounds.value.some((each) => [each.name, soundName(each)].includes(track.name))
  await editor.adjust(group, {
    op: "update_track",
    track_id: track.id,
    instrument,
    name: isUnnamed ? soundName(sound) : undefined,
  })
  showChosen("nearest")
  if (player.isPlaying.value) return
  const keys = family === "Drums" ? [36, 42, 38, 46] : family.includes("Bass") ? [36, 43, 48] : [60, 64, 67]
  keys.forEach((key, index) => setTimeout(() => player.sound(track.id, key, 100, 0.6 - index * 0.13), 80 + index * 140))
}
</script>

<template>
  <section
    class="browser column"
    :aria-label="t('rack.instrument')"
    @keydown.down.prevent="choose(found[chosen + 1])"
    @keydown.up.prevent="choose(found[chosen - 1])"
  >
    <div class="row">
      <SearchBox v-model="search" class="grow" @keydown.enter="choose(found[0])" words="rack.search" />
      <IconButton
        :icon="FolderOpen"
        :label="t('rack.addBank')"
        @click="pickFile('.sf2,.sf3').then((file) => file && bringIn(studio, file, 0, track))"
      />
    </div>
    <div
      v-if="found.length"
      ref="list"
      role="listbox"
      tabindex="0"
      class="grow"
      :aria-label="t('rack.instrument')"
      :aria-activedescendant="chosen < 0 ? undefined : `sound-${chosen}`"
    >
      <div
        v-for="(sound, index) in found"
        :id="`sound-${index}`"
        :key="idOf(sound.instrument)"
        role="option"
        class="row"
        :aria-selected="index === chosen"
        @click="choose(sound)"
      >
        <span class="grow clipped">{{ soundName(sound) }}</span>
        <span class="dim small clipped family">{{ familyName(sound) }}</span>
      </div>
    </div>
    <p v-else class="empty">{{ t("rack.noSounds") }}</p>
  </section>
</template>

<style scoped>
.browser {
  flex: none;
  gap: 6px;
  width: 236px;
  padding: 6px;
  border: var(--edge);
  border-radius: 8px;
  background: var(--panel);
}
[role="listbox"] {
  overflow-y: auto;
}
[role="option"] {
  height: 25px;
  padding: 0 8px;
  border-radius: 4px;
  cursor: pointer;
}
[role="option"]:hover {
  background: var(--raised);
}
[role="option"][aria-selected="true"] {
  background: var(--wash);
  font-weight: 600;
}
.family {
  max-width: 45%;
}
</style>
