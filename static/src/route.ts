import { ref } from "vue"

export const path = ref(location.pathname)
addEventListener("popstate", () => (path.value = location.pathname))

export function go(to: string, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", to)
  path.value = location.pathname
}
