import { language } from "."
import chinese from "./zhRefusals.json"

const patterns = Object.entries(chinese).map(([english, translation]) => {
  const literal = english.replace(/[.()?]/g, "\\$&")
  return [
    new RegExp(`${english.startsWith("{}") ? "^" : ""}${literal.replaceAll("{}", "(.+?)")}$`),
    translation,
  ] as const
})

/** The server writes English, which models read too. What a person meets in the page is translated here. */
export function inOwnLanguage(message: string): string {
  const found = language.value === "zh-CN" && patterns.find(([pattern]) => pattern.test(message))
  return found ? message.replace(...found) : message
}
