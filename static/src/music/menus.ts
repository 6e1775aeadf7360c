import { api, data } from "@/api/client"
import { t } from "@/i18n"
import { go } from "@/route"
import { menu, openMenu, type MenuEntry, type MenuItem } from "@/ui/menu"
import { ask } from "@/ui/prompt"
import { toast } from "@/ui/toasts"
import type { Control } from "./player"
import { revision, type Song } from "./songs"

/** Opens a menu whose items may open a second one in the same place. */
function openWithMore(event: MouseEvent, entries: (more: (items: MenuItem[]) => void) => MenuEntry[]) {
  openMenu(
    event,
    entries((items) => (menu.value = { x, y, items })),
  )
  const { x, y } = menu.value!
}

export async function newPlaylist() {
  const name = await ask(t("music.playlistName"))
  const made = name ? await data(api.POST("/api/library/playlists", { body: { name } })) : undefined
  revision.value++
  return made
}

async function playlistItems(ids: () => Promise<number[]>): Promise<MenuItem[]> {
  async function addTo(list?: { id: number; name: string }) {
    if (!list) return
    const options = { params: { path: { id: list.id } }, body: { songs: await ids() } }
    await data(api.POST("/api/library/playlists/{id}/songs", options))
    toast(t("music.added", list))
  }
  const lists = await data(api.GET("/api/library/playlists"))
  return [
    { label: t("music.newPlaylist"), run: () => newPlaylist().then(addTo) },
    ...lists.map((list) => ({ label: list.name, run: () => addTo(list) })),
  ]
}

async function projectItems(use: (id: number, name: string) => unknown): Promise<MenuItem[]> {
  const projects = await data(api.GET("/api/projects"))
  const items = projects.map(({ id, title }) => ({ label: title, run: () => use(id, title) }))
  return items.length ? items : [{ label: t("music.noProjects"), disabled: true, run() {} }]
}

export const setReference = (id: number, song: number) =>
  data(api.PUT("/api/library/projects/{id}/reference", { params: { path: { id } }, body: { song } }))

const listing = (control: Control, ids: () => Promise<number[]>, more: (items: MenuItem[]) => void) => [
  { label: t("music.playNext"), run: async () => control("playNext", await ids()) },
  { label: t("music.enqueue"), run: async () => control("queue", await ids()) },
  { label: t("music.toPlaylist"), run: () => playlistItems(ids).then(more) },
]

export function openListMenu(event: MouseEvent, control: Control, ids: () => Promise<number[]>, own: MenuEntry[]) {
  openWithMore(event, (more) => [...listing(control, ids, more), null, ...own])
}

export function openSongMenu(event: MouseEvent, control: Control, song: Song, own: MenuEntry[]) {
  async function asReference(id: number, name: string) {
    toast(t("music.measuring", { name: song.title }))
    await setReference(id, song.id)
    toast(t("music.isReference", { name }))
  }
  async function asClip(id: number) {
    await data(api.POST("/api/library/projects/{id}/clips", { params: { path: { id } }, body: { song: song.id } }))
    go(`/studio/${id}`)
  }
  const remove = () =>
    confirm(t("action.sure", { name: song.title })) &&
    data(api.DELETE("/api/library/mixes/{id}", { params: { path: { id: song.id } } }))
  if (song.is_missing && own.length) return openMenu(event, own)
  openWithMore(event, (more) => [
    ...listing(control, async () => [song.id], more),
    null,
    ...own,
    null,
    !!song.album_id && { label: t("music.goAlbum"), run: () => go(`/music/albums/${song.album_id}`) },
    { label: t("music.goFolder"), run: () => go(`/music/folders/${song.directory_id}`) },
    null,
    { label: t("music.asReference"), run: () => projectItems(asReference).then(more) },
    { label: t("music.asClip"), run: () => projectItems(asClip).then(more) },
    null,
    song.is_removable && { label: t("music.removeMix"), run: remove },
  ])
}

/** For a list whose order is the user's. A null `to` takes the song out. */
export const orderItems = (index: number, total: number, move: (to: number | null) => unknown): MenuEntry[] => [
  index > 0 && { label: t("music.moveUp"), run: () => move(index - 1) },
  index + 1 < total && { label: t("music.moveDown"), run: () => move(index + 1) },
  { label: t("music.takeOut"), run: () => move(null) },
]
