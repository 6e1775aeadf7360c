import { reactive } from "vue"

export const toasts = reactive(new Map<string, { isError: boolean; timer: ReturnType<typeof setTimeout> }>())

export function toast(what: string | Error) {
  const text = what instanceof Error ? what.message : what
  clearTimeout(toasts.get(text)?.timer)
  toasts.set(text, {
    isError: what instanceof Error,
    timer: setTimeout(() => toasts.delete(text), 4000 + 40 * text.length),
  })
}
