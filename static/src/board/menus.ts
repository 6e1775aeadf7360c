import { sessionMenu } from "@/chat/sessions"
import { t } from "@/i18n"
import type { MenuEntry } from "@/ui/menu"
import type { Board } from "./board"
import { titleOf } from "./kinds"
import type { Content } from "./layout"

/** The same in the rail and on the block. */
export function menuOf(key: string, content: Content, board: Board): MenuEntry[] {
  const block = board.layout.blocks.get(key)
  const chat = content.kind === "chat" ? board.chats.value.get(content.id) : undefined
  const source = block?.source && board.chats.value.has(block.source) ? block.source : undefined
  const remove = () => confirm(t("action.sure", { name: titleOf(content, board) })) && board.layout.put(key)
  return [
    board.isOpen(key)
      ? { label: t(chat || content.kind === "note" ? "action.close" : "board.unpin"), run: () => board.close(block!) }
      : { label: t("board.open"), run: () => board.add(content, key) },
    !!source && { label: t("board.source"), run: () => board.openChat(source) },
    content.kind === "note" && { label: t("action.remove"), run: remove },
    ...(chat ? sessionMenu(chat, (fork) => fork && board.openChat(fork, key)) : []),
  ]
}
