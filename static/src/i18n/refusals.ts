import { shallowRef, watchEffect } from "vue"
import { language } from "."

const patterns = shallowRef<[RegExp, string][]>([])
const literalOf = (english: string) => english.replaceAll("{}", "")

/** A sentence may follow a file's name or another sentence. A phrase stands alone. */
function patternOf(english: string) {
  const parts = english.split("{}").map((part) => part.replace(/[^\w ]/g, "\\$&"))
  const mayFollow = parts[0] && english.endsWith(".")
  return new RegExp(`${mayFollow ? "(?<=^|[:.] )" : "^"}${parts.join("(.+?)")}$`)
}

watchEffect(async () => {
  if (language.value !== "zh-CN") return
  patterns.value = Object.entries((await import("./zhRefusals.json")).default)
    .sort(([a], [b]) => literalOf(b).length - literalOf(a).length)
    .map(([english, chinese]) => [patternOf(english), chinese])
})

/** In a translation, `$1` is the first value as it is, and `%1` is that value translated in its turn. */
function translated(line: string): string {
  const [pattern, chinese] = patterns.value.find(([pattern]) => pattern.test(line)) ?? []
  if (!pattern || !chinese) return line
  return line.replace(pattern, (...values) =>
    chinese.replace(/([$%])(\d)/g, (_, mark, at) => (mark === "$" ? values[at] : translated(values[at]))),
  )
}

/** The server writes English, which models read too. What a person meets in the page is translated here. */
export const inOwnLanguage = (message: string) =>
  language.value === "zh-CN" ? message.split("\n").map(translated).join("\n") : message
