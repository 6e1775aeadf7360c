import { shallowRef, watch } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { onNews } from "@/api/news"
import { t } from "@/i18n"
import type { MenuItem } from "@/ui/menu"
import { ask } from "@/ui/prompt"
import { Conversation } from "./conversation"

/** The chat with an id, for as long as that is its id. */
export function useConversation(id: () => number | undefined, firstCount?: number) {
  const chat = shallowRef<Conversation>()
  watch(
    id,
    (id, _, onCleanup) => {
      const opened = (chat.value = id ? new Conversation(id, firstCount) : undefined)
      onCleanup(() => opened?.close())
    },
    { immediate: true, flush: "sync" },
  )
  return chat
}

let offering: Promise<Schemas["Offer"]> | undefined

/** Chats that open together ask once. */
export const readOffer = () => (offering ??= data(api.GET("/api/chats/offer")).finally(() => (offering = undefined)))

export function useSessions(query: () => { project?: number; search?: string }) {
  const [chats, load] = loading(() => data(api.GET("/api/chats", { params: { query: query() } })), query)
  onNews("chats", load)
  return chats
}

/** `open` is given a fork's id, or none if the chat is deleted. */
export function sessionMenu({ id, title }: Schemas["ChatOut"], open: (id?: number) => unknown): MenuItem[] {
  const params = { path: { id } }
  return [
    {
      label: t("action.rename"),
      run: () =>
        ask(t("chat.title"), title).then(
          (title) => title && data(api.PATCH("/api/chats/{id}", { params, body: { title } })),
        ),
    },
    { label: t("chat.fork"), run: () => data(api.POST("/api/chats/{id}/fork", { params, body: {} })).then(open) },
    { label: t("chat.exportMd"), run: () => location.assign(`/api/chats/${id}/export`) },
    { label: t("chat.exportJson"), run: () => location.assign(`/api/chats/${id}/export?format=json`) },
    {
      label: t("action.remove"),
      run: () =>
        confirm(t("action.sure", { name: title })) &&
        data(api.DELETE("/api/chats/{id}", { params })).then(() => open()),
    },
  ]
}
