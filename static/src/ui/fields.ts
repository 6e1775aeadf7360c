export type Values = Record<string, unknown>

/** One input of a form. Its label is the word `<section>.<name>`, and its hint `<section>.<name>Hint` if there is one. */
export interface Field {
  name: string
  type?: "text" | "password" | "number" | "checkbox" | "long" | "code"
  choices?: [value: unknown, label: string][]
  required?: boolean
  isShown?(form: Values): boolean
  /** Other values that follow from this one. */
  sets?(value: unknown): Values
}
