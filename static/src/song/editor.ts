import { decode } from "@msgpack/msgpack"
import { ref } from "vue"
import { api, data, insist, newKey, Refusal, type Schemas } from "@/api/client"
import { Follower } from "@/api/follower"
import { connect } from "@/api/socket"
import { Presence, type Seat } from "@/projects/presence"
import { go } from "@/route"
import { toast } from "@/ui/toasts"
import { Shortcut, type Answer, type Result } from "./shortcut"
import { Song, type Patch } from "./song"
import type { Edit } from "./types"

interface Hint {
  number: number
  patch?: Uint8Array
}
type Send = (key: string) => Promise<Result>

const NOTHING: Patch = { records: [], rows: [] }
const KEPT_PATCHES = 50

/** A song that follows the server, and the way to change it. Requests go one at a time, and outlast a lost connection. */
export class Editor {
  readonly song = new Song()
  readonly revision = ref(0)
  readonly isOnline = ref(true)
  readonly unsent = ref(0)
  /** Raised when something beside the song has changed, such as its candidates. */
  readonly news = ref(0)
  readonly role = ref<Schemas["ProjectRole"]>()
  readonly presence = new Presence(() => this.socket.send({ type: "here" }))
  readonly params: { path: { id: number } }
  readonly loaded: Promise<void>
  private follower = new Follower<Hint>(this)
  private shortcut = new Shortcut((bytes) => this.socket.send(bytes))
  private patches = new Map<number, Patch>()
  private queue: Promise<unknown> = Promise.resolve()
  private waiting?: { group: string; edits: Edit[]; done: Promise<Patch | undefined> }
  private socket: ReturnType<typeof connect>

  constructor(readonly id: number) {
    this.params = { path: { id } }
    this.loaded = this.follower.reach(1)
    this.socket = connect<Hint | Seat | Answer | { type: "shares" | "candidates" }>(
      `/ws/projects/${id}`,
      (hint) => {
        if ("number" in hint) this.follower.hear(hint)
        else if (hint.type === "answer") this.shortcut.hear(hint.result)
        else if (hint.type === "presence") this.presence.hear(hint)
        else if (hint.type === "shares") this.readRole()
        else this.news.value++
      },
      (isUp) => {
        this.isOnline.value = isUp
        this.shortcut.hear(null)
        this.presence.restart()
        this.readRole()
      },
    )
  }

  /** Leaves the Studio if the project has been taken away. */
  private async readRole() {
    try {
      this.role.value = (await data(api.GET("/api/projects/{id}/shares", { params: this.params }))).role
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) return
      toast(error)
      go("/projects", true)
    }
  }

  close() {
    this.socket.close()
    this.shortcut.hear(null)
    this.presence.close()
  }

  get number() {
    return this.revision.value
  }

  take({ patch }: Pick<Hint, "patch">): boolean {
    if (!patch) return false
    this.patches.set(++this.revision.value, this.song.apply(patch))
    this.patches.delete(this.number - KEPT_PATCHES)
    return true
  }

  async catchUp() {
    const params = { ...this.params, query: { since: this.number } }
    const packed = await insist(() => data(api.GET("/api/projects/{id}/changes", { params, parseAs: "arrayBuffer" })))
    const { number, whole, patches } = decode(packed) as { number: number; whole: boolean; patches: Uint8Array[] }
    if (whole) this.song.clear()
    for (const patch of patches) this.take({ patch })
    if (whole) this.patches.clear()
    this.revision.value = number
  }

  /** One undo step. Resolves to what it did once the song shows it, or to undefined if it was refused. */
  edit = (...edits: Edit[]) => this.send(() => edits, "")

  /** For a control that acts while it moves: all of a group is one undo step, and only the newest waiting value is sent. */
  adjust(group: string, ...edits: Edit[]): Promise<Patch | undefined> {
    if (this.waiting?.group === group) return Object.assign(this.waiting, { edits }).done
    const done = this.send(() => {
      if (this.waiting === waiting) this.waiting = undefined
      return waiting.edits
    }, group)
    const waiting = (this.waiting = { group, edits, done })
    return done
  }

  /** Like `edit`, but the edits are made only when their turn comes, on the song as it is by then. */
  send(edits: () => Edit[], group: string) {
    const base = this.number
    let made: Edit[]
    return this.request(async (key) => {
      if (!(made ??= edits()).length) return { revision: 0, step_id: null }
      const body = { edits: made, key, base, group }
      return (
        (await this.shortcut.take(body)) ?? data(api.POST("/api/projects/{id}/edits", { params: this.params, body }))
      )
    })
  }

  undo = (step_id?: number) =>
    this.request((key) => data(api.POST("/api/projects/{id}/undo", { params: this.params, body: { key, step_id } })))
  redo = (step_id?: number) =>
    this.request((key) => data(api.POST("/api/projects/{id}/redo", { params: this.params, body: { key, step_id } })))

  request(send: Send): Promise<Patch | undefined> {
    const key = newKey()
    this.unsent.value++
    this.waiting = undefined
    const done = this.queue
      .then(() => insist(() => send(key)))
      .then(async ({ revision, step_id }) => {
        await this.follower.reach(revision)
        return (step_id !== null && this.patches.get(revision)) || NOTHING
      })
      .catch((error: Error) => void toast(error))
      .finally(() => this.unsent.value--)
    return (this.queue = done)
  }
}
