import { computed, watchEffect } from "vue"
import { stored } from "./stored"

const TOKENS = "back panel raised sunken line faint strong text dim accent wash good warn bad ink white-key black-key"

export const theme = stored("theme", "dark")
watchEffect(() => (document.documentElement.dataset.theme = theme.value), { flush: "sync" })

/** The design tokens, for canvases. */
export const palette = computed<Record<string, string>>(() => {
  const style = getComputedStyle(document.documentElement)
  return {
    theme: theme.value,
    ...Object.fromEntries(TOKENS.split(" ").map((name) => [name, style.getPropertyValue(`--${name}`)])),
  }
})
