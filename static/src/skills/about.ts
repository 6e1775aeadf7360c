import { addWords, t, te } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"

/** Why it cannot be used, or else what it is for. */
export function aboutSkill(skill: { name: string; origin: string; description: string; problem?: string }) {
  if (skill.problem) return inOwnLanguage(skill.problem)
  return skill.origin === "built_in" && te(`craft.${skill.name}`) ? t(`craft.${skill.name}`, skill) : skill.description
}

addWords("craft", {
  bass: ["{description}", "常见风格的贝斯线、音域，以及与鼓的配合。"],
  drums: ["{description}", "多种风格与拍号下的鼓组律动、加花和力度。"],
  harmony: ["{description}", "和弦进行的选择、和弦排列与声部进行。"],
  mixing: ["{description}", "依据测量数据调整平衡、均衡、压缩、空间和响度。"],
  orchestration: ["{description}", "各乐器的音域与作用、重叠配器，以及让采样演奏更生动。"],
  "song-form": ["{description}", "规划段落及其长度与能量，以及创作一首歌的顺序。"],
})
