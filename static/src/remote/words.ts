import { addWords } from "@/i18n"

addWords("remote", {
  output: ["Sound comes out of", "声音输出到"],
  here: ["This device", "本设备"],
  alone: [
    "Open ATRI on another device, signed in as you, and control it from here.",
    "在另一台设备上用你的账号打开 ATRI，即可在这里遥控它。",
  ],
  offline: ["Connection lost. Trying again…", "连接已断开，正在重试…"],
  transport: ["Transport", "走带"],
  mixer: ["Mixer", "混音台"],
  player: ["Music", "音乐"],
  chat: ["Chat", "对话"],
  panes: ["Controls", "控制面板"],
  project: ["Project", "工程"],
  choose: ["Choose a project…", "选择工程…"],
  noStudio: ["No project is open there. Choose one above.", "那台设备没有打开工程。请在上方选择。"],
  sections: ["Sections", "段落"],
  noSections: ["Mark sections in the Studio to jump to them here.", "在工作室中标记段落后，即可在这里跳转。"],
  loopSection: ["Loop {name}", "循环 {name}"],
  bar: ["Bar {bar}", "第 {bar} 小节"],
  place: ["Place in the project", "工程中的位置"],
  volumeOf: ["Volume of {name}", "{name} 的音量"],
  waiting: ["Waits for you: {name}", "等你回应：{name}"],
  idle: ["Nothing is queued. Pick a song below.", "队列是空的。请在下方选择歌曲。"],
})
