import { ref } from "vue"
import { t } from "@/i18n"
import { go, PAGES } from "@/route"

export const pageItems = () => PAGES.map(({ name }) => ({ label: t(`page.${name}`), run: () => go(`/${name}`) }))

/** Whether the full player lies over the page. */
export const isCovered = ref(false)
