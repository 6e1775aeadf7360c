import { onScopeDispose } from "vue"
import { connect } from "./socket"

type Listener = (news: never) => unknown

const listeners = new Map<Listener, string>()
let socket: ReturnType<typeof connect> | undefined

/** Hears one type of the user's news. After each connection it is called with none, as some may have been missed. */
export function onNews<News>(type: string, listener: (news?: News) => unknown) {
  socket ??= connect<{ type?: string }>(
    "/ws/me",
    (news) =>
      listeners.forEach((wanted, each) => (!news.type || news.type === wanted) && each((news.type && news) as never)),
    () => {},
  )
  listeners.set(listener, type)
  onScopeDispose(() => listeners.delete(listener), true)
}
