import type { Schemas } from "@/api/client"
import type { Message, ToolCall } from "./conversation"

export type Card =
  | { kind: "edit"; project: number; change: number; sketches: Schemas["Sketch"][] }
  | { kind: "agent"; chat: number }
  | { kind: "diff"; path: string; diff: string }

export type Block = { key: string } & (
  | { kind: "message"; message: Message; isLast: boolean }
  | { kind: "calls"; calls: ToolCall[]; thoughts: string[] }
  | { kind: "card"; card: Card }
  | { kind: "waiting"; message: Message; call: ToolCall }
)

/** What the log shows. Calls with no words between them make one group, and their cards follow it. */
export function blocksOf(messages: Message[]): Block[] {
  const blocks: Block[] = []
  let group: (Block & { kind: "calls" }) | undefined
  messages.forEach((message, index) => {
    if (message.role !== "assistant" || !message.calls.length || message.text || !group) {
      const isLast =
        message.role === "assistant" &&
        message.complete &&
        !message.calls.length &&
        messages[index + 1]?.role !== "assistant"
      blocks.push({ key: `${message.id}`, kind: "message", message, isLast })
      group = undefined
    } else if (message.thinking) group.thoughts[group.calls.length] = message.thinking
    message.calls.forEach((call, number) => {
      const key = `${message.id}.${number}`
      if (!group) blocks.push((group = { key, kind: "calls", calls: [], thoughts: [] }))
      group.calls.push(call)
      blocks.push(
        ...(call.cards ?? []).map((card, at) => ({ key: `${key}.${at}`, kind: "card" as const, card: card as Card })),
      )
      if (call.waiting && call.waiting.kind !== "agents")
        blocks.push({ key: `${key}?`, kind: "waiting", message, call })
    })
  })
  return blocks
}
