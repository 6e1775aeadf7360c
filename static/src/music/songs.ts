import { ref, shallowReactive } from "vue"
import { api, data, type Schemas } from "@/api/client"
import type { paths } from "@/api/schema"
import "./words"

export type Song = Schemas["SongOut"]
export type Choice = Omit<NonNullable<paths["/api/library/songs"]["get"]["parameters"]["query"]>, "offset">
export interface Page<T> {
  total: number
  items: T[]
}

export const PAGE = 100
export const MOST_QUEUED = 10_000
/** Raised when the library or the user's lists have changed. */
export const revision = ref(0)
/** The songs of queues, by id. */
export const known = shallowReactive(new Map<number, Song>())

export async function describe(ids: number[]) {
  const songs = ids.length ? await data(api.GET("/api/library/songs/by-id", { params: { query: { ids } } })) : []
  ids.forEach((id) => songs.some((song) => song.id === id) || known.delete(id))
  songs.forEach((song) => known.set(song.id, song))
  return ids.map((id) => known.get(id))
}

export const songPage = (choice: Choice, offset: number) =>
  data(api.GET("/api/library/songs", { params: { query: { ...choice, offset } } }))
export const idsOf = (choice: Choice, more: { offset?: number; shuffle?: boolean; deep?: boolean } = {}) =>
  data(api.GET("/api/library/queue", { params: { query: { ...choice, ...more } } }))

export const artistsOf = (song: Song) => song.artists.map(({ name }) => name).join(", ")
export const coverUrl = (id: number, size: string, stamp = 0) =>
  `/api/library/songs/${id}/cover?size=${size}&v=${stamp}`

export function clock(seconds: number) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor)
  const two = (number: number) => `${number}`.padStart(2, "0")
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(rest)}`
}

export function toggleFavourite({ id, is_favourite }: Song) {
  const options = { params: { path: { id } } }
  return data(
    is_favourite
      ? api.DELETE("/api/library/favourites/{id}", options)
      : api.PUT("/api/library/favourites/{id}", options),
  )
}
