import { ref, watch, type Ref } from "vue"

/** A value that this browser remembers. */
export function stored<T>(name: string, usual: T): Ref<T> {
  const key = `atri.${name}`
  const saved = JSON.parse(localStorage.getItem(key) ?? "null")
  const value = ref(typeof usual === "object" ? { ...usual, ...saved } : (saved ?? usual))
  let timer: ReturnType<typeof setTimeout>
  const save = () => localStorage.setItem(key, JSON.stringify(value.value))
  watch(
    value,
    () => {
      clearTimeout(timer)
      timer = setTimeout(save, 100)
    },
    { deep: true },
  )
  return value
}
