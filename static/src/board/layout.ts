import { ref, shallowReactive } from "vue"
import { api, data, insist, newKey, type Schemas } from "@/api/client"
import { toast } from "@/ui/toasts"

export type Block = Schemas["Block"]
export type Content = Block["content"]
export type View = Schemas["View"]

/** What is the same stays the same object, and is not drawn again. */
export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)

const PAUSE = 200
const BATCH = 20

/** A board's blocks. Changes show at once, are sent after a short pause, and outlast a lost connection. */
export class Layout {
  readonly blocks = shallowReactive(new Map<string, Block>())
  readonly sender = newKey()
  readonly isSaved = ref(true)
  private unsent = new Set<string>()
  private sending: string[] = []
  private view?: View
  private changes = 0
  private queue: Promise<unknown> = Promise.resolve()
  private timer?: ReturnType<typeof setTimeout>

  constructor(private params: { path: { id: number } }) {}

  /** Takes the stored blocks, but for those that have changed here since. Resolves to the stored view. */
  async load(): Promise<View | null> {
    const changes = this.changes
    const { view, blocks } = await insist(() => data(api.GET("/api/projects/{id}/board", { params: this.params })))
    if (changes !== this.changes) return this.load()
    const stored = new Map(blocks.map((block) => [block.key, block]))
    for (const key of new Set([...this.blocks.keys(), ...stored.keys()]))
      if (!this.unsent.has(key) && !this.sending.includes(key) && !isSame(this.blocks.get(key), stored.get(key)))
        this.show(key, stored.get(key))
    return view
  }

  private show(key: string, block?: Block) {
    const shown = this.blocks.get(key)
    if (!block) this.blocks.delete(key)
    else if (shown) Object.assign(shown, block)
    else this.blocks.set(key, shallowReactive(block))
  }

  /** Without a block, the key's is removed. */
  put(key: string, block?: Block) {
    this.show(key, block)
    this.unsent.add(key)
    this.saveSoon()
  }

  change = (block: Block, fields: Partial<Block>) => this.put(block.key, { ...block, ...fields })

  look(view: View) {
    this.view = view
    this.saveSoon()
  }

  private saveSoon() {
    this.isSaved.value = false
    this.timer ??= setTimeout(this.save, PAUSE)
  }

  private bodyOf(keys: string[]) {
    const put = keys.flatMap((key) => this.blocks.get(key) ?? [])
    return { put, remove: keys.filter((key) => !this.blocks.has(key)), view: this.view, sender: this.sender }
  }

  private send = (body: Schemas["Rearrangement"], keepalive = false) =>
    data(api.PATCH("/api/projects/{id}/board", { params: this.params, body, keepalive }))

  save = () => {
    clearTimeout(this.timer)
    this.timer = undefined
    return (this.queue = this.queue.then(async () => {
      while (this.unsent.size || this.view) await this.sendSome()
      this.isSaved.value = true
    }))
  }

  private async sendSome() {
    this.sending = [...this.unsent].slice(0, BATCH)
    this.sending.forEach((key) => this.unsent.delete(key))
    const body = this.bodyOf(this.sending)
    const refusal = await insist(() => this.send(body)).catch((error: Error) => error)
    if (this.view === body.view) this.view = undefined
    this.sending = []
    this.changes++
    if (!refusal) return
    toast(refusal)
    this.load().catch(() => {}) // the refusal has been shown
  }

  /** For a page that is closing, which cannot wait its turn. */
  saveLast = () => this.isSaved.value || this.send(this.bodyOf([...this.sending, ...this.unsent]), true)
}
