<script setup lang="ts">
import { computed, ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { addWords, t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field } from "@/ui/fields"
import JobProgress from "@/ui/JobProgress.vue"
import ModalDialog from "@/ui/ModalDialog.vue"
import { stored } from "@/ui/stored"
import { useStudio } from "./studio"

type Chosen = Schemas["Options"] & { ending: Schemas["Export"]["ending"]; range: number }

const { song, editor, kept, exporting } = useStudio()
const last = stored<Chosen>("export", { ending: "wav", rate: 48000, bits: 24, range: 0 })
const ending = ref(last.value.ending)
const { job, follow, cancel } = exporting
const ranges = [
  { name: t("export.song"), start: 0, end: null },
  { name: t("command.loop"), start: kept.loop.start, end: kept.loop.end },
  ...song.head.sections.map(({ tick, text }, index, all) => ({
    name: `${song.bars.at(tick).number} ${text}`,
    start: tick,
    end: all[index + 1]?.tick ?? null,
  })),
]
const ENDINGS = ["wav", "flac", "mp3", "ogg", "mid", "dawproject", "atri", "zip"]
const fields = computed(() => {
  const [isAudio, isPackage] = [ENDINGS.indexOf(ending.value) < 4, ending.value === "zip"]
  const all: (Field | false)[] = [
    {
      name: "ending",
      choices: ENDINGS.map((name) => [name, t(`export.${name}`)]),
      sets: (chosen) => ((ending.value = chosen as "wav"), (job.value = undefined), { bits: 24, rate: 48000 }),
    },
    isAudio && { name: "range", choices: ranges.map(({ name }, index) => [index, name]) },
    ["wav", "flac", "zip"].includes(ending.value) && {
      name: "bits",
      choices: (ending.value === "flac" ? [16, 24] : [16, 24, 32]).map((bits) => [bits, t(`export.bits${bits}`)]),
    },
    (isAudio || isPackage) && {
      name: "rate",
      choices: [44100, 48000, ...(ending.value === "mp3" ? [] : [96000])].map((rate) => [rate, `${rate / 1000} kHz`]),
    },
    (isAudio || isPackage) && { name: "lufs", type: "number" },
    (isAudio || isPackage) && { name: "artist" },
    (isAudio || isPackage) && { name: "album" },
    isAudio && { name: "stems", type: "checkbox" },
  ]
  return all.filter((field) => !!field)
})

const isMix = computed(() => /\.(wav|flac|mp3|ogg)$/.test(job.value?.file_name ?? ""))
const shelved = ref<number>()

async function shelve() {
  await data(api.POST("/api/library/mixes", { body: { job: job.value!.id } }))
  shelved.value = job.value!.id
}

async function start(chosen: Chosen) {
  const shown = Object.fromEntries(fields.value.map(({ name }) => [name, chosen[name as keyof Chosen]]))
  const { ending, range = 0, ...options } = shown as Chosen
  const { start, end } = ranges[range]
  last.value = { ...chosen, range: 0 }
  follow(
    await data(
      api.POST("/api/projects/{id}/exports", {
        params: editor.params,
        body: { ending, options: { ...options, start, end } },
      }),
    ),
  )
}
</script>

<script lang="ts">
addWords("export", {
  ending: ["Format", "格式"],
  wav: ["WAV", "WAV"],
  flac: ["FLAC", "FLAC"],
  mp3: ["MP3, 320 kbit/s", "MP3，320 kbit/s"],
  ogg: ["Ogg Vorbis", "Ogg Vorbis"],
  mid: ["MIDI: the notes", "MIDI：音符"],
  dawproject: ["DAWproject: for another DAW", "DAWproject：交给其他 DAW"],
  atri: ["ATRI bundle: the whole song", "ATRI 工程包：整首歌"],
  zip: ["Hand-off package: all of these, with stems", "交接包：以上全部及分轨"],
  range: ["Range", "范围"],
  song: ["Whole song", "整首歌"],
  bits: ["Depth", "位深"],
  bits16: ["16 bit, dithered", "16 位，带抖动"],
  bits24: ["24 bit, dithered", "24 位，带抖动"],
  bits32: ["32 bit float", "32 位浮点"],
  rate: ["Sample rate", "采样率"],
  lufs: ["Loudness in LUFS", "响度（LUFS）"],
  lufsHint: ["Such as -14 for streaming. Empty leaves it as mixed.", "如流媒体常用 -14。留空则保持混音原样。"],
  artist: ["Artist", "艺术家"],
  album: ["Album", "专辑"],
  stems: ["With a file for each track", "同时导出各音轨"],
  shelve: ["Put it in the music library", "放入音乐库"],
  shared: ["Every member can hear it there.", "所有成员都能在那里听到。"],
  shelved: ["It is in the music library.", "已放入音乐库。"],
  again: ["Download {name} again", "重新下载 {name}"],
})
</script>

<template>
  <ModalDialog :title="t('projects.export')">
    <FieldForm
      v-show="job?.state !== 'running'"
      section="export"
      :fields="fields"
      :values="last"
      :save="start"
      :action="t('projects.export')"
    />
    <JobProgress v-if="job" :job="job" @cancel="cancel" />
    <a v-if="job?.file_name" :href="`/api/jobs/${job.id}/file`">{{ t("export.again", { name: job.file_name }) }}</a>
    <p v-if="isMix && shelved === job?.id" role="status">{{ t("export.shelved") }}</p>
    <div v-else-if="isMix" class="row wraps">
      <button class="filled" @click="shelve">{{ t("export.shelve") }}</button>
      <span class="dim small">{{ t("export.shared") }}</span>
    </div>
  </ModalDialog>
</template>
