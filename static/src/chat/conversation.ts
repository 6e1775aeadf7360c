import { reactive } from "vue"
import { api, data, insist, newKey, type Schemas } from "@/api/client"
import { Follower } from "@/api/follower"
import { connect } from "@/api/socket"

export type Message = Schemas["MessageOut"]
type Update = Schemas["ChatUpdate"]

interface Hint {
  number: number
  update?: Update
  words?: { id: number; text?: string; thinking?: string }
}

/** One chat, kept in step with the server. */
export class Conversation {
  readonly shown = reactive<Omit<Update, "messages"> & { messages: Map<number, Message> }>({
    number: 0,
    title: "",
    state: {},
    running: false,
    messages: new Map(),
  })
  private follower = new Follower<Hint>(this)
  private params
  private socket

  constructor(readonly id: number) {
    this.params = { path: { id } }
    this.socket = connect<Hint>(
      `/ws/chats/${id}`,
      (hint) => this.follower.hear(hint),
      () => {},
    )
  }

  close() {
    this.socket.close()
  }

  get number() {
    return this.shown.number
  }

  take({ number, update, words }: Hint): boolean {
    const growing = words && this.shown.messages.get(words.id)
    if (growing) {
      growing.text += words.text ?? ""
      growing.thinking += words.thinking ?? ""
      this.shown.number = number
    } else if (update) {
      const { messages, ...rest } = update
      for (const message of messages) this.shown.messages.set(message.id, message)
      Object.assign(this.shown, rest)
    }
    return !!(growing || update)
  }

  async catchUp() {
    const update = await insist(() =>
      data(api.GET("/api/chats/{id}", { params: { ...this.params, query: { since: this.number } } })),
    )
    this.take({ number: update.number, update })
  }

  say(text: string, place: Schemas["Place"]) {
    const body = { text, place, key: newKey() }
    return insist(() => data(api.POST("/api/chats/{id}/messages", { params: this.params, body })))
  }

  stop() {
    return data(api.POST("/api/chats/{id}/stop", { params: this.params }))
  }
}
