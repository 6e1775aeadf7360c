<script setup lang="ts">
import { computed } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field, Values } from "@/ui/fields"
import ModalDialog from "@/ui/ModalDialog.vue"
import PageLink from "@/ui/PageLink.vue"
import { toast } from "@/ui/toasts"
import { useStudio } from "../studio"

const emit = defineEmits<{ close: [] }>()
const { player, recorder } = useStudio()
const { output, health } = player
const [hosts] = loading(() => data(api.GET("/api/hosts")))
const [inputs] = loading(async () => (await navigator.mediaDevices?.enumerateDevices()) ?? [])
const values = { ...recorder.prefs, output: `${output.value.host ?? ""} ${output.value.card}` }
const fields = computed<Field[]>(() => [
  {
    name: "output",
    choices: [
      [" false", t("sound.browser")],
      ...(hosts.value ?? []).flatMap(({ id, name, is_builtin }): [string, string][] => [
        [`${id} true`, t("sound.card", { name })],
        ...(is_builtin ? [] : [[`${id} false`, t("sound.through", { name })] as [string, string]]),
      ]),
    ],
  },
  { name: "countIn", choices: [0, 1, 2].map((bars) => [bars, t(`sound.bars${bars}`)]) },
  { name: "takes", choices: [false, true].map((takes) => [takes, t(`sound.takes_${takes}`)]) },
  { name: "midi", type: "checkbox" },
  {
    name: "microphone",
    choices: [
      ["", t("sound.usual")],
      ...(inputs.value ?? [])
        .filter(({ kind, label }) => kind === "audioinput" && label)
        .map(({ deviceId, label }): [string, string] => [deviceId, label]),
    ],
  },
  { name: "sides", choices: ["left", "right", "both"].map((sides) => [sides, t(`sound.${sides}`)]) },
  { name: "lateMs", type: "number" },
])

async function measure(form: Values) {
  const { measureDelay } = await import("@/audio/microphone")
  const lateMs = await measureDelay(player.context, `${form.microphone}`)
  if (lateMs === undefined) toast(new Error(t("sound.unheard")))
  else form.lateMs = lateMs
}

async function save({ output: chosen, ...prefs }: typeof values) {
  const [host, card] = chosen.split(" ")
  output.value = { host: host ? Number(host) : null, card: card === "true" }
  Object.assign(recorder.prefs, prefs, { lateMs: prefs.lateMs ?? 0 })
  emit("close")
}
</script>

<script lang="ts">
addWords("sound", {
  output: ["Output", "输出"],
  browser: ["This browser", "此浏览器"],
  card: ["The sound card of {name}", "{name} 的声卡"],
  through: ["This browser, with the plugins of {name}", "此浏览器，使用 {name} 的插件"],
  health: [
    "DSP load {load}% · {underruns} underruns · {dropouts} dropouts in the driver",
    "DSP 负载 {load}% · 欠载 {underruns} 次 · 驱动丢帧 {dropouts} 次",
  ],
  countIn: ["Count-in", "预备拍"],
  bars0: ["None", "无"],
  bars1: ["One bar", "一小节"],
  bars2: ["Two bars", "两小节"],
  takes: ["Notes in a loop", "循环录音时的音符"],
  takes_false: ["Overdub: each pass adds to the last", "叠录：每一遍都加在前一遍上"],
  takes_true: ["Takes: earlier passes move to muted tracks", "分条：之前的每一遍移到静音音轨"],
  midi: ["Hear MIDI keyboards on this computer", "接收本机的 MIDI 键盘"],
  microphone: ["Microphone", "麦克风"],
  microphoneHint: [
    "On a sound card, the input that its host has set is recorded.",
    "输出到声卡时，录制其主机所设的输入。",
  ],
  usual: ["The system's", "系统默认"],
  sides: ["Record", "录制"],
  left: ["Input 1, mono", "输入 1，单声道"],
  right: ["Input 2, mono", "输入 2，单声道"],
  both: ["Both, stereo", "两路，立体声"],
  lateMs: ["Extra input delay in ms", "额外输入延迟（毫秒）"],
  lateMsHint: [
    "Browsers state their delay only roughly. To measure it, let the microphone hear the loudspeakers.",
    "浏览器报告的延迟并不精确。测量时请让麦克风能听到扬声器。",
  ],
  measure: ["Measure the delay", "测量延迟"],
  unheard: [
    "The microphone did not hear the sweep. Turn up the loudspeakers.",
    "麦克风没有听到扫频音，请调大扬声器音量。",
  ],
  hosts: ["Sound cards and plugins", "声卡与插件"],
})
</script>

<template>
  <ModalDialog :title="t('record.settings')" @close="emit('close')">
    <p v-if="health" role="status">{{ t("sound.health", { ...health, load: Math.round(health.load * 100) }) }}</p>
    <FieldForm v-if="hosts" section="sound" :fields="fields" :values="values" :save="save">
      <template #default="{ form }">
        <button type="button" class="filled" @click="measure(form)">{{ t("sound.measure") }}</button>
        <PageLink to="/settings/hosts">{{ t("sound.hosts") }}</PageLink>
      </template>
    </FieldForm>
  </ModalDialog>
</template>
