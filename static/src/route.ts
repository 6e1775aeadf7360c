import { computed, ref } from "vue"

export const path = ref(location.pathname)
addEventListener("popstate", () => (path.value = location.pathname))

export function go(to: string, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", to)
  path.value = location.pathname
}

/** In the order that menus show them. Each loads when it is first opened. */
export const PAGES = [
  { name: "projects", load: () => import("./projects/ProjectsPage.vue") },
  { name: "chat", load: () => import("./chat/ChatPage.vue") },
  { name: "music", load: () => import("./music/MusicPage.vue") },
  { name: "remote", load: () => import("./remote/RemotePage.vue") },
  { name: "files", load: () => import("./files/FilesPage.vue") },
  { name: "skills", load: () => import("./skills/SkillsPage.vue") },
  { name: "memory", load: () => import("./memory/MemoryPage.vue") },
  { name: "settings", load: () => import("./settings/SettingsPage.vue") },
]

/** The parts of the path, without its slashes. */
export const parts = computed(() => path.value.split("/").slice(1))
