import type { Schemas } from "@/api/client"

export type Result = Pick<Schemas["Result"], "revision" | "step_id">
export interface Answer {
  type: "answer"
  result: Result | null
}

const MOST_BYTES = 2 ** 18
const PATIENCE_MS = 2000

/** Edits on the song's socket. Whatever gets no result here is sent again as a request, with the same key. */
export class Shortcut {
  private answer?: (result: Result | null) => void

  constructor(private send: (bytes: Uint8Array) => boolean) {}

  /** While an answer is overdue the line may be dead, so nothing more goes this way. */
  async take(body: object): Promise<Result | null> {
    const bytes = new TextEncoder().encode(JSON.stringify(body))
    if (this.answer || bytes.length > MOST_BYTES || !this.send(bytes)) return null
    return new Promise((resolve) => {
      this.answer = resolve
      setTimeout(resolve, PATIENCE_MS, null)
    })
  }

  /** Null also when the socket has closed. */
  hear(result: Result | null) {
    this.answer?.(result)
    this.answer = undefined
  }
}
