import { watchEffect } from "vue"
import { createI18n } from "vue-i18n"
import { stored } from "@/ui/stored"
import en from "./en"
import zh from "./zh"

export const LANGUAGES = { en: "English", "zh-CN": "简体中文" }
export const language = stored("language", navigator.language.startsWith("zh") ? "zh-CN" : "en")
export const i18n = createI18n({ legacy: false, fallbackLocale: "en", messages: { en, "zh-CN": zh } })
export const { t, te } = i18n.global

watchEffect(() => (document.documentElement.lang = i18n.global.locale.value = language.value as "en"), {
  flush: "sync",
})

export const when = (time: string) =>
  new Date(time).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" })

/** The words of a page that loads later, each in English and in Chinese. */
export function addWords(section: string, words: Record<string, [english: string, chinese: string]>) {
  Object.keys(LANGUAGES).forEach((code, index) => {
    const own = Object.fromEntries(Object.entries(words).map(([key, pair]) => [key, pair[index]]))
    i18n.global.mergeLocaleMessage(code as "en", { [section]: own })
  })
}
