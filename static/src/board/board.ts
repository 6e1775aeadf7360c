import { computed, inject, nextTick, reactive, ref, shallowRef, type InjectionKey } from "vue"
import { api, data, insist, newKey, type Schemas } from "@/api/client"
import { onNews } from "@/api/news"
import { deckOf } from "@/audio/stage"
import { useCandidates, type Candidate } from "@/chat/candidates"
import { Editor } from "@/song/editor"
import { useCamera } from "./camera"
import { isSame, Layout, type Block, type Content } from "./layout"
import { sizeOf } from "./kinds"
import { around, freePlace, GAP, middleOf, type Box, type Point, type Size } from "./placing"
import "./words"

const FIRST_CHATS = 2
const OPENING = 1500 // milliseconds
export const chatKey = (id: number) => `chat ${id}`
export const candidateKey = (id: number) => `candidate ${id}`

/** Everything that the parts of the Board share. */
export function openBoard(projectId: number) {
  const editor = new Editor(projectId)
  const { params } = editor
  const [layout, camera] = [new Layout(params), useCamera()]
  const chats = shallowRef(new Map<number, Schemas["Outline"]>())
  const candidates = useCandidates(editor, () => deckOf(projectId))
  const reference = shallowRef<Schemas["MeasuredSong"] | null>()
  /** The key of the block that had the focus last, and of one that is to take it as soon as it can. */
  const [current, summoned] = [ref(""), ref("")]
  const lastChat = computed<string | undefined>((last) => (current.value.startsWith("chat ") ? current.value : last))
  const candidateOf = (id: number) => candidates.value?.find((each) => each.id === id)
  const exists = ({ content }: Block) =>
    content.kind === "chat"
      ? chats.value.has(content.id)
      : content.kind !== "candidate" || !candidates.value || !!candidateOf(content.id)
  const blocks = computed(() => [...layout.blocks.values()].filter(exists))
  const open = computed(() => blocks.value.filter(({ closed }) => !closed))
  const isOpen = (key: string) => layout.blocks.get(key)?.closed === false
  const top = () => Math.max(0, ...open.value.map(({ z }) => z)) + 1
  let asked = 0

  async function loadChats() {
    const number = ++asked
    const found = await insist(() => data(api.GET("/api/projects/{id}/board/chats", { params })))
    const kept = (chat: Schemas["Outline"], old = chats.value.get(chat.id)) => (isSame(old, chat) ? old! : chat)
    if (number === asked || found.length > chats.value.size)
      chats.value = new Map(found.map((chat) => [chat.id, kept(chat)]))
  }

  /** A free place to the right of a block, or else in the middle of the view. */
  function placeFor({ width, height }: Size, beside?: string, at: Point = middleOf(camera.seen())): Box {
    const anchor = beside && isOpen(beside) ? layout.blocks.get(beside) : undefined
    const wanted = anchor
      ? { x: anchor.x + anchor.width + GAP, y: anchor.y }
      : { x: at.x - width / 2, y: at.y - height / 2 }
    return freePlace({ ...wanted, width, height }, open.value)
  }

  /** A block that is open stays where it is. One that was closed comes back to its place, or as near as is free. */
  function lay(key: string, content: Content, place = () => placeFor(sizeOf(content)), source?: number) {
    const old = layout.blocks.get(key)
    if (!old) layout.put(key, { key, content, source, closed: false, z: top(), ...place() })
    else if (old.closed) layout.change(old, { closed: false, z: top(), ...freePlace(old, open.value) })
    return layout.blocks.get(key)!
  }

  async function goTo(block: Block) {
    camera.approach(lay(block.key, block.content))
    await nextTick()
    current.value = summoned.value = block.key
  }

  async function openChat(id: number, beside?: string) {
    const content = { kind: "chat", id } as const
    if (!chats.value.has(id)) await loadChats()
    await goTo(lay(chatKey(id), content, () => placeFor(sizeOf(content), beside)))
    if (chats.value.has(id)) return
    // It belongs to another project, and is listed here once it lies here.
    await layout.save()
    await loadChats()
  }

  /** In rows of one height, so that their sketches line up. */
  function layOut(chosen: Candidate[]) {
    const width = sizeOf({ kind: "candidate", id: 0 }).width
    const height = Math.min(560, Math.max(...chosen.map(({ sketches }) => 96 + 78 * sketches.length)))
    const columns = chosen.length * (height + GAP) < 680 ? 1 : Math.min(chosen.length, 3)
    const size = {
      width: columns * (width + GAP) - GAP,
      height: Math.ceil(chosen.length / columns) * (height + GAP) - GAP,
    }
    const all = placeFor(size, current.value)
    chosen.forEach(({ id }, index) => {
      const [x, y] = [all.x + (index % columns) * (width + GAP), all.y + Math.floor(index / columns) * (height + GAP)]
      lay(candidateKey(id), { kind: "candidate", id }, () => ({ x, y, width, height }))
    })
    if (all.width > camera.seen().width || camera.detail.value === "far") camera.fit(all, 0.55)
    camera.reveal(all)
  }

  /** A first visit finds the brief and the latest chats. */
  function furnish() {
    let last = lay("brief", { kind: "brief" })
    for (const id of [...chats.value.keys()].slice(0, FIRST_CHATS).reverse()) {
      const content = { kind: "chat", id } as const
      last = lay(chatKey(id), content, () => placeFor(sizeOf(content), last.key))
    }
    const all = around(open.value)
    if (all.width < camera.seen().width / 0.8) camera.fit(all)
    else camera.approach(last)
  }

  // Each connection asks for all again, in case news was missed. The first can wait until the board has opened.
  const opened = new Promise((resolve) => setTimeout(resolve, OPENING))
  onNews("chats", (news) => (news ? loadChats() : opened.then(loadChats)))
  onNews<{ project: number; sender: string }>("board", (news) => {
    if (!news) opened.then(() => layout.load())
    else if (news.project === projectId && news.sender !== layout.sender) layout.load()
  })

  return {
    editor,
    layout,
    camera,
    chats,
    candidates,
    candidateOf,
    reference,
    loadReference: async () =>
      (reference.value = await data(api.GET("/api/library/projects/{id}/reference", { params }))),
    current,
    summoned,
    lastChat,
    /** Half-written messages by chat, which outlast its block. */
    drafts: reactive<Record<number, string>>({}),
    blocks,
    open,
    isOpen,
    top,
    placeFor,
    lay,
    goTo,
    openChat,
    layOut,
    furnish,
    load: async () => (await Promise.all([layout.load(), loadChats()]))[0],
    fitAll: () => open.value.length && camera.fit(around(open.value)),
    add: (content: Content, key = newKey(), at?: Point) =>
      goTo(lay(key, content, () => placeFor(sizeOf(content), undefined, at))),
    async newChat() {
      const beside = current.value === lastChat.value ? current.value : undefined
      await openChat(await data(api.POST("/api/chats", { body: { project: projectId } })), beside)
    },
    /** What exists nowhere else is only put away, and the rail keeps it. */
    close(block: Block) {
      const { content } = block
      if (content.kind === "chat" || (content.kind === "note" && content.text)) layout.change(block, { closed: true })
      else layout.put(block.key)
    },
  }
}

export type Board = ReturnType<typeof openBoard>
export const BOARD: InjectionKey<Board> = Symbol()
export const useBoard = () => inject(BOARD)!
