import { ref } from "vue"
import { t } from "@/i18n"
import { go, PAGES, parts } from "@/route"

export const pageLinks = [{ name: "studio", to: "/" }, ...PAGES.map(({ name }) => ({ name, to: `/${name}` }))]

export const pageItems = () =>
  pageLinks
    .filter(({ name }) => name !== parts.value[0] || name !== "studio")
    .map(({ name, to }) => ({ label: t(`page.${name}`), run: () => go(to) }))

/** Whether the full player lies over the page. */
export const isCovered = ref(false)
