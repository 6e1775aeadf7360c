import { addWords } from "@/i18n"
import { stored } from "@/ui/stored"

/** A page-turning foot pedal sends one of the last two. */
export const KEYS = ["F2", "F4", "F8", "PageDown", "PageUp"]
export const LANGUAGES = { en: "English", zh: "中文", ja: "日本語", de: "Deutsch", es: "Español", fr: "Français" }
export const wishes = stored("voice", { key: KEYS[0], wakeWord: "Hey Studio", language: "", speaks: true })

addWords("voice", {
  title: ["Voice", "语音"],
  about: [
    "Talk to the agent with the microphone beside the message box. These settings stay in this browser.",
    "用消息框旁的麦克风与智能体说话。这些设置只保存在此浏览器中。",
  ],
  key: ["Push-to-talk key", "按键说话"],
  keyHint: [
    "Hold it while you speak, or tap it and stop speaking. A page-turning pedal sends PageDown.",
    "按住说话，或轻按后说完即止。翻谱踏板发送的是 PageDown。",
  ],
  wakeWord: ["Wake word", "唤醒词"],
  wakeWordHint: [
    "A model on ATRI's own machine listens for it. Nothing goes further until it is said. Everyday words work best.",
    "由 ATRI 本机的模型监听。说出唤醒词之前，任何内容都不会外传。常用词的识别效果最好。",
  ],
  badWord: ["A wake word has 3 to 40 characters.", "唤醒词需为 3 到 40 个字符。"],
  language: ["Spoken language", "所说语言"],
  detect: ["Detect it", "自动识别"],
  speaks: ["Speak the reply to what I said", "朗读对我所说内容的回复"],
  talk: ["Talk", "说话"],
  wake: ["Listen for “{word}”", "监听“{word}”"],
  listening: ["Listening…", "正在听…"],
  hearing: ["Transcribing…", "正在识别…"],
  speaking: ["Speaking…", "正在朗读…"],
  silence: ["Nothing was heard.", "没有听到内容。"],
  insecure: ["The microphone needs HTTPS, or localhost.", "麦克风需要 HTTPS 或 localhost。"],
  denied: ["The microphone could not be opened: {cause}", "无法打开麦克风：{cause}"],
})
