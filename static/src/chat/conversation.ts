import { computed, reactive, ref } from "vue"
import { api, data, insist, newKey, Refusal, type Schemas } from "@/api/client"
import { Follower } from "@/api/follower"
import { connect } from "@/api/socket"
import { inTurn } from "./turns"
import "./words"

export type Message = Schemas["MessageOut"]
export type ToolCall = Schemas["ToolCall"]
type Update = Schemas["ChatUpdate"]

/** Words of a reply, and where they go, in characters. */
interface Piece {
  id: number
  attempt: number
  part: "text" | "thinking"
  at: number
  words: string
}

interface Hint {
  number: number
  update?: Update
  pieces?: Piece[]
}

type Heard = Hint | { pieces: Piece[] }

const PAGE = 60
const sizeOf = (text: string) => text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0)
export const isOpen = (status?: string | null) => ["active", "asking", "waiting"].includes(status ?? "")

/** One chat, kept in step with the server. */
export class Conversation {
  readonly shown = reactive<Partial<Omit<Update, "messages" | "number">>>({})
  readonly hasOlder = ref(false)
  readonly failure = ref("")
  readonly messages = computed(() => [...this.byId.values()].sort((a, b) => a.id - b.id))
  number = 0
  private byId = reactive(new Map<number, Message>())
  private early: Piece[] = []
  private unheard: Heard[] = []
  private isHeld = false
  private follower = new Follower<Hint>(this)
  private params
  private socket?: ReturnType<typeof connect>
  private isClosed = false
  private loadingOlder?: Promise<void>

  constructor(
    readonly id: number,
    private firstCount = PAGE,
  ) {
    this.params = { path: { id } }
    this.follower.reach(1).then(this.listen, (error: Refusal) => (this.failure.value = error.message))
  }

  /** Only once the messages are in, which then come sooner. Its first hint tells what was missed between. */
  private listen = () => {
    if (!this.isClosed) this.socket = connect(`/ws/chats/${this.id}`, this.receive, () => {})
  }

  close() {
    this.isClosed = true
    this.socket?.close()
  }

  private receive = (hint: Heard) => {
    this.unheard.push(hint)
    if (!this.isHeld) inTurn(this.hear)
  }

  private hear = () => {
    for (const hint of this.unheard.splice(0))
      if ("number" in hint) this.follower.hear(hint)
      else this.add(hint.pieces)
  }

  /** While it is held, what arrives waits and nothing is drawn. */
  hold(isHeld: boolean) {
    this.isHeld = isHeld
    if (!isHeld) this.hear()
  }

  take({ number, update, pieces }: Hint): boolean {
    if (!update && !pieces) return false
    this.number = number
    if (update) {
      const { messages, ...rest } = update
      Object.assign(this.shown, rest)
      messages.forEach((message) => this.keep(message))
    }
    this.add(pieces ?? [])
    return true
  }

  private keep(message: Message) {
    const old = this.byId.get(message.id)
    const isBehind = old && !message.complete && old.attempt === message.attempt
    if (message.set_aside) this.byId.delete(message.id)
    else if (!isBehind || message.text.length + message.thinking.length > old.text.length + old.thinking.length)
      this.byId.set(message.id, message)
  }

  /** A piece that comes after a gap waits until the stored words have filled it. */
  private add(pieces: Piece[]) {
    this.early = [...pieces, ...this.early]
      .sort((a, b) => a.at - b.at)
      .filter(({ id, attempt, part, at, words }) => {
        const message = this.byId.get(id)
        if (!message || message.attempt < attempt) return true
        if (message.complete || message.attempt > attempt) return false
        const size = sizeOf(message[part])
        if (at <= size) message[part] += [...words].slice(size - at).join("")
        return at > size
      })
  }

  private read(query: { since?: number; before?: number; count?: number }) {
    return insist(() => data(api.GET("/api/chats/{id}", { params: { ...this.params, query } })))
  }

  async catchUp() {
    const update = await this.read({ since: this.number, count: this.firstCount })
    if (!this.number) this.hasOlder.value = update.messages.length === this.firstCount
    this.take({ number: Math.max(update.number, 1), update })
  }

  loadOlder = () => (this.loadingOlder ??= this.readOlder().finally(() => (this.loadingOlder = undefined)))

  private async readOlder() {
    const { messages } = await this.read({ before: this.messages.value[0].id })
    messages.forEach((message) => this.keep(message))
    this.hasOlder.value = messages.length === PAGE
  }

  /** Resolves to the chat to go on in. */
  say(text: string, place: Schemas["Place"], files: string[] = []) {
    const body = { text, place, files, key: newKey() }
    return insist(() => data(api.POST("/api/chats/{id}/messages", { params: this.params, body })))
  }

  sayAgain(message_id: number, text: string, place: Schemas["Place"]) {
    const [params, body] = [{ path: { id: this.id, message_id } }, { text, place, key: newKey() }]
    return insist(() => data(api.POST("/api/chats/{id}/messages/{message_id}/again", { params, body })))
  }

  respond = (body: Schemas["Response"]) => data(api.POST("/api/chats/{id}/responses", { params: this.params, body }))
  change = (body: Schemas["ChatOptions"]) => data(api.PATCH("/api/chats/{id}", { params: this.params, body }))
  stop = () => data(api.POST("/api/chats/{id}/stop", { params: this.params }))
  fork = (last?: number) => data(api.POST("/api/chats/{id}/fork", { params: this.params, body: { last } }))
}
