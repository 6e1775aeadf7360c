import {
  AudioLines,
  Disc3,
  GitBranch,
  MessageSquare,
  Music,
  NotebookText,
  Quote,
  Sparkles,
  StickyNote,
  Wrench,
} from "@lucide/vue"
import { captionOf } from "@/chat/place"
import { toolName } from "@/chat/words"
import { t } from "@/i18n"
import type { Board } from "./board"
import type { Content } from "./layout"

/** `tone` is a colour of the theme. */
export const KINDS = {
  chat: { icon: MessageSquare, tone: "accent", width: 400, height: 640 },
  candidate: { icon: GitBranch, tone: "good", width: 320, height: 200 },
  edit: { icon: Music, tone: "good", width: 320, height: 130 },
  reply: { icon: Sparkles, tone: "dim", width: 360, height: 200 },
  words: { icon: Quote, tone: "dim", width: 320, height: 130 },
  call: { icon: Wrench, tone: "dim", width: 400, height: 320 },
  report: { icon: AudioLines, tone: "dim", width: 400, height: 420 },
  reference: { icon: Disc3, tone: "good", width: 320, height: 190 },
  brief: { icon: NotebookText, tone: "warn", width: 280, height: 240 },
  note: { icon: StickyNote, tone: "warn", width: 260, height: 180 },
}

export function sizeOf(content: Content) {
  const { width, height } = KINDS[content.kind]
  if (content.kind === "edit")
    return { width, height: Math.min(560, height + 70 * Math.max(0, content.sketches.length - 1)) }
  if (!("text" in content) || content.kind === "note") return { width, height }
  const lines = content.text.split("\n").reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 48)), 0)
  return { width, height: Math.min(560, Math.max(120, 60 + 19 * lines)) }
}

/** The start of a text, without Markdown's marks. */
export const plain = (text: string) =>
  text
    .slice(0, 300)
    .replace(/^#+ |\*\*?|`+|^\|[-:| ]+\n|^\| ?| ?\|$/gm, "")
    .replace(/\n+/g, "\n")
    .trim()

export function titleOf(content: Content, board: Board): string {
  switch (content.kind) {
    case "chat":
      return board.chats.value.get(content.id)?.title || t("chat.new")
    case "candidate":
      return board.candidateOf(content.id)?.name ?? t("board.candidate")
    case "edit":
      return content.sketches.length ? captionOf(content.sketches[0]) : t("chat.structure")
    case "reference":
      return content.name
    case "call":
      return toolName(content.name)
    case "report":
      return `${t("board.report")} · ${content.report.mix.lufs?.toFixed(1) ?? "–"} LUFS`
    default:
      return ("text" in content && plain(content.text).split("\n")[0].slice(0, 60)) || t(`board.${content.kind}`)
  }
}
