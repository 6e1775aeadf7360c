import { shallowRef, watch, type WatchSource } from "vue"

/** A value from the server, fetched now and whenever a source changes. A late answer never replaces a newer one. */
export function loading<T>(fetch: () => Promise<T>, ...sources: WatchSource[]) {
  const value = shallowRef<T>()
  let asked = 0
  let shown = 0
  async function load() {
    const number = ++asked
    const found = await fetch()
    if (number > shown) [shown, value.value] = [number, found]
  }
  watch(sources, load, { immediate: true })
  return [value, load] as const
}
