import { shallowRef } from "vue"

export const question = shallowRef<{ label: string; value: string; answer(text?: string): void }>()

/** Asks for a line of text. Undefined if the person cancels or leaves it empty. */
export function ask(label: string, value = ""): Promise<string | undefined> {
  return new Promise((answer) => (question.value = { label, value, answer }))
}

export function pickFiles(
  options: { accept?: string; multiple?: boolean; webkitdirectory?: boolean } = {},
): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, ...options })
  input.click()
  return new Promise((resolve) => (input.onchange = input.oncancel = () => resolve([...(input.files ?? [])])))
}

export const pickFile = async (accept: string) => (await pickFiles({ accept, multiple: false })).at(0)
