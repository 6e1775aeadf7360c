import { shallowRef } from "vue"

export const question = shallowRef<{ label: string; value: string; answer(text?: string): void }>()

/** Asks for a line of text. Undefined if the person cancels or leaves it empty. */
export function ask(label: string, value = ""): Promise<string | undefined> {
  return new Promise((answer) => (question.value = { label, value, answer }))
}

export function pickFile(accept: string): Promise<File | undefined> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept })
  input.click()
  return new Promise((resolve) => (input.onchange = input.oncancel = () => resolve(input.files?.[0])))
}
