import { shallowRef, type ShallowRef } from "vue"
import type { Gesture, Pointer } from "./gesture"

/** What a gesture would do, to be drawn until the song really shows it. */
export type Preview<T> = ShallowRef<T | undefined>
export const newPreview = <T>(): Preview<T> => shallowRef<T>()

/** A gesture that previews as it moves and commits as it ends. Without `click`, a press that does not move does nothing. */
export function previewing<T>(
  preview: Preview<T>,
  at: (to: Pointer) => T,
  commit: (value: T) => Promise<unknown> | false,
  click?: () => void,
): Gesture {
  return {
    move: (to) => void (preview.value = at(to)),
    cancel: () => void (preview.value = undefined),
    async end(_, hasMoved) {
      const value = preview.value
      if (!hasMoved && click) click()
      else if (value !== undefined) await commit(value)
      if (preview.value === value) preview.value = undefined
    },
  }
}

/** The selection after a press on one item: Shift toggles it, and a plain press keeps a selection that holds it. */
export function selectionWith(selected: ReadonlySet<number>, id: number, press: Pointer): ReadonlySet<number> {
  if (!press.shift) return selected.has(id) ? selected : new Set([id])
  const toggled = new Set(selected)
  if (!toggled.delete(id)) toggled.add(id)
  return toggled
}

export const nothing = () => {}
