import { commandFor } from "./commands"
import type { Studio } from "./studio"

const NAMES: Record<string, string> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" }
const FROM_AN_EMPTY_BOX = ["Space", "Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z"]

/** Such as "Ctrl+Shift+Z". Command counts as Ctrl, and a layout without Latin letters goes by where the key lies. */
export function keysOf(
  event: Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">,
): string {
  const key = /^\P{ASCII}$/u.test(event.key) ? event.code.replace(/^(Key|Digit)/, "") : event.key
  const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key)
  const isSign = /^[^A-Z]$/.test(name) && !(key in NAMES)
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${event.shiftKey && !isSign ? "Shift+" : ""}${name}`
}

/** Shortcuts work wherever the focus is, except where the key means something to the focused control. */
export function onKey(studio: Studio, event: KeyboardEvent) {
  const [target, keys] = [event.target as HTMLInputElement, keysOf(event)]
  if (event.defaultPrevented || event.isComposing || target.closest("dialog")) return
  if (target.matches("textarea, input:not([type=range], [type=checkbox])")) {
    if (!("letsKeysThroughWhenEmpty" in target.dataset) || target.value || !FROM_AN_EMPTY_BOX.includes(keys)) return
  }
  if (target.matches("select, input") && /[←→↑↓]|Home/.test(keys)) return
  if (["Ctrl+C", "Ctrl+X"].includes(keys) && getSelection()?.toString()) return
  const command = commandFor(keys)
  if (!command) return
  if (keys !== "Escape") event.preventDefault()
  if (event.type === "keydown" && !(event.repeat && keys === "Space") && command.when?.(studio) !== false)
    command.run(studio)
}
