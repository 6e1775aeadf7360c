<script setup lang="ts">
import { Plus } from "@lucide/vue"
import { ref } from "vue"
import { api, data } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t } from "@/i18n"
import { ask } from "@/ui/prompt"
import HostCard from "./HostCard.vue"

const [hosts, load] = loading(() => data(api.GET("/api/hosts")))
const command = ref("")

async function pair() {
  const name = await ask(t("hosts.name"), "")
  if (!name) return
  command.value = `atri host --server ${location.origin} --token=${await data(api.POST("/api/hosts", { body: { name } }))}`
  await load()
}
</script>

<script lang="ts">
addWords("hosts", {
  title: ["Sound", "声音"],
  about: [
    "Songs play in the browser with nothing set here. A host is a computer whose sound card, MIDI inputs and plugins ATRI can use. Choose one in the Studio, beside the record button.",
    "无需任何设置，歌曲即可在浏览器中播放。主机是 ATRI 可使用其声卡、MIDI 输入和插件的电脑。请在工作室的录音按钮旁选择。",
  ],
  add: ["Add a computer", "添加电脑"],
  run: ["Run this on that computer. The token is shown only once.", "请在那台电脑上运行。令牌只显示这一次。"],
  name: ["Name", "名称"],
  theirs: ["Its owner lets you use it.", "其所有者允许你使用。"],
  output: ["Output", "输出"],
  input: ["Input", "输入"],
  midi: ["MIDI input", "MIDI 输入"],
  usual: ["The system's", "系统默认"],
  none: ["None", "无"],
  rate: ["Sample rate", "采样率"],
  buffer: ["Buffer in frames", "缓冲区（帧）"],
  format: ["Sample format", "采样格式"],
  f32: ["32 bit float", "32 位浮点"],
  i24: ["24 bit", "24 位"],
  i16: ["16 bit", "16 位"],
  late_ms: ["Extra input delay in ms", "额外输入延迟（毫秒）"],
  folders: ["More plugin folders, one on each line", "更多插件文件夹，每行一个"],
  allowed_names: ["Members who may use it, one on each line", "允许使用的成员，每行一个"],
  is_shared: ["Play for everyone's browsers", "为所有人的浏览器播放"],
  tone: ["Test tone", "测试音"],
  measure: ["Measure the delay", "测量延迟"],
  scan: ["Scan for plugins", "扫描插件"],
  plugins: ["Plugins: {count}", "插件：{count}"],
  failures: ["Found, but not loadable: {count}", "已找到但无法加载：{count}"],
})
</script>

<template>
  <section class="stack">
    <div class="row wraps">
      <h1 class="grow">{{ t("hosts.title") }}</h1>
      <button class="primary" @click="pair"><Plus :size="15" />{{ t("hosts.add") }}</button>
    </div>
    <p class="dim">{{ t("hosts.about") }}</p>
    <label v-if="command" class="column">{{ t("hosts.run") }}<input readonly class="code" :value="command" /></label>
    <section v-for="host in hosts" :key="host.id" class="box stack" :aria-label="host.name">
      <h2>{{ host.name }}</h2>
      <HostCard v-if="host.is_mine" :host="host" @changed="load" />
      <p v-else class="dim">{{ t("hosts.theirs") }}</p>
    </section>
  </section>
</template>
