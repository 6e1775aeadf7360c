import { shallowRef } from "vue"

export interface MenuItem {
  label: string
  run(): unknown
  keys?: string
  checked?: boolean
  disabled?: boolean
  color?: string
}

/** `null` is a dividing line; `false` and `undefined` are left out. */
export type MenuEntry = MenuItem | null | false | undefined

export const menu = shallowRef<{ x: number; y: number; items: (MenuItem | null)[] }>()

/** Opens under a button, or at the pointer. */
export function openMenu(event: MouseEvent, entries: MenuEntry[]) {
  event.preventDefault()
  event.stopPropagation()
  const box = (event.currentTarget as Element).getBoundingClientRect()
  const [x, y] = event.type === "click" ? [box.left, box.bottom + 2] : [event.clientX, event.clientY]
  const given = entries.filter((entry) => entry || entry === null) as (MenuItem | null)[]
  menu.value = { x, y, items: given.filter((item, index) => item || (index > 0 && given[index + 1])) }
}
