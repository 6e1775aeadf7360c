/** The library's player. One audio element plays a file as it is, or a run of an album's songs that the server joins. */
import { computed, ref, shallowRef, watch } from "vue"
import { api } from "@/api/client"
import { t } from "@/i18n"
import { stored } from "@/ui/stored"
import { toast } from "@/ui/toasts"
import * as order from "./queue"
import { describe, known, MOST_QUEUED, revision, type Song } from "./songs"

export type Repeat = "off" | "all" | "one"
export interface Session {
  queue: order.Queue
  position: number
  isPlaying: boolean
}

const SAVED = "atri.queue"
const [MOST_JOINED, MOST_BYTES, MOST_FAILURES, RESTART_SECONDS] = [40, 4e9, 10, 3]
const TYPES: Record<string, string> = {
  MP3: "audio/mpeg",
  FLAC: "audio/flac",
  WAV: "audio/wav",
  Ogg: 'audio/ogg; codecs="vorbis"',
  Opus: 'audio/ogg; codecs="opus"',
  AAC: 'audio/mp4; codecs="mp4a.40.2"',
}
const EMPTY: order.Queue = { ids: [], index: 0, straight: null }

const saved: Partial<Session> = JSON.parse(localStorage.getItem(SAVED) ?? "{}")
export const audio = new Audio()
export const settings = stored("music", {
  volume: 1,
  repeat: "off" as Repeat,
  gain: "album" as "off" | "track" | "album",
}).value
export const queue = shallowRef(saved.queue ?? EMPTY)
export const position = ref(saved.position ?? 0)
export const isPlaying = ref(false)
export const problem = ref("")
const currentId = computed<number | undefined>(() => queue.value.ids[queue.value.index])
export const song = computed(() => known.get(currentId.value!))

/** What the element holds from the current song on, and how far into it that song starts. */
let run: Song[] = []
let origin = 0
let loads = 0
let failures = 0
let heard = 0
let border: ReturnType<typeof setTimeout>

function runFrom(songs: (Song | undefined)[]): Song[] {
  const first = songs[0]!
  let bytes = 0
  const joins = (each?: Song) =>
    each?.album_id && each.album_id === first.album_id && each.rate === first.rate && !each.is_missing
  const end = songs.findIndex((each) => !joins(each) || (bytes += each!.seconds * each!.rate * 6) > MOST_BYTES)
  return songs.slice(0, Math.max(1, end < 0 ? songs.length : end)) as Song[]
}

function* sources(songs: Song[]): Generator<[Song[], string]> {
  const [first] = songs
  const stream = (of: Song[]) =>
    `/api/library/stream?gain=${settings.gain}${of.map(({ id }) => `&songs=${id}`).join("")}`
  const file = !first.part && audio.canPlayType(TYPES[first.format] ?? "") && `/api/library/songs/${first.id}/file`
  const isLevelled = settings.gain !== "off" && (first.track_gain ?? first.album_gain) !== null
  if (songs.length > 1) yield [songs, stream(songs)]
  if (file && !isLevelled) yield [[first], file]
  yield [[first], stream([first])]
  if (file && isLevelled) yield [[first], file]
}

/** Starts the current song. It resolves once that is heard, or has failed. */
async function load(at = 0) {
  const [number, { ids, index }] = [++loads, queue.value]
  ;[run, position.value, isPlaying.value] = [[], at, true]
  if (!at) heard = 0
  if (!failures) problem.value = ""
  audio.pause()
  try {
    const songs = await describe(ids.slice(index, index + (settings.repeat === "one" ? 1 : MOST_JOINED)))
    for (const [held, url] of songs[0] && !songs[0].is_missing ? sources(runFrom(songs)) : []) {
      if (number !== loads) return
      ;[audio.src, origin] = [url, 0]
      audio.currentTime = at
      const refusal = await audio.play().catch((error: DOMException) => error.name)
      if (number !== loads) return
      if (refusal === "NotAllowedError") return halt(t("music.blocked"))
      if (!refusal) return void ([run, failures] = [held, 0])
    }
    const answer = await fetch(`/api/library/stream?songs=${ids[index]}`, { headers: { Range: "bytes=0-0" } })
    const cause = answer.ok ? t("music.unplayable", { name: songs[0]?.title }) : (await answer.json()).detail
    if (number !== loads) return
    halt(cause)
    if (++failures < MOST_FAILURES && index + 1 < ids.length) await jump(index + 1)
    failures = 0
  } catch {
    if (number === loads) halt(t("status.unreachable"))
  }
}

function halt(cause: string) {
  pause()
  toast(new Error((problem.value = cause)))
}

function pause() {
  loads++
  isPlaying.value = false
  audio.pause()
  save()
}

async function resume() {
  if (!queue.value.ids.length || isPlaying.value) return
  if (!run.length) return load(position.value)
  ;[isPlaying.value, problem.value] = [true, ""]
  await audio.play().catch(({ name }: DOMException) => name === "NotAllowedError" && halt(t("music.blocked")))
}

function jump(index: number) {
  if (!(index in queue.value.ids)) return
  queue.value = { ...queue.value, index }
  return load()
}

function stop() {
  ;[run, position.value, heard] = [[], 0, 0]
  pause()
  audio.removeAttribute("src")
  audio.load()
}

function next() {
  const { ids, index } = queue.value
  return index + 1 < ids.length ? jump(index + 1) : settings.repeat === "off" ? stop() : jump(0)
}

function seek(seconds: number) {
  position.value = Math.max(0, Math.min(seconds, (song.value?.seconds ?? 0) - 0.01))
  if (run.length) audio.currentTime = origin + position.value
  else if (isPlaying.value) return load(position.value)
}

/** Keeps the place, and crosses into the run's next song if the queue still has that one next. */
function follow() {
  clearTimeout(border)
  if (!run.length) return
  const now = Math.max(0, audio.currentTime - origin)
  if (!audio.seeking) hear(Math.min(now, run[0].seconds) - position.value)
  position.value = Math.min(now, run[0].seconds)
  if (run.length === 1) return
  const [left, { ids, index }] = [run[0].seconds - now, queue.value]
  const goesOn = ids[index + 1] === run[1].id && settings.repeat !== "one"
  if (left > (goesOn ? 0 : 0.02)) return void (isPlaying.value && (border = setTimeout(follow, left * 1000)))
  if (!goesOn) return void finish()
  ;[origin, position.value, heard] = [origin + run.shift()!.seconds, 0, 0]
  queue.value = { ...queue.value, index: index + 1 }
  follow()
}

/** A song goes into the history after half of it, or four minutes. */
function hear(seconds: number) {
  const enough = Math.min(240, run[0].seconds / 2)
  if (seconds > 0 && heard < enough && (heard += seconds) >= enough)
    api.POST("/api/library/history/{id}", { params: { path: { id: run[0].id } } }).catch(() => {})
}

const finish = () => (settings.repeat === "one" ? load() : next())

function save() {
  if (queue.value.ids.length)
    localStorage.setItem(SAVED, JSON.stringify({ queue: queue.value, position: position.value }))
  else localStorage.removeItem(SAVED)
}

function add(ids: number[], isNext: boolean) {
  queue.value = order.insert(queue.value, ids.slice(0, Math.max(0, 1.5 * MOST_QUEUED - queue.value.ids.length)), isNext)
}

export const session = (): Session => ({ queue: queue.value, position: position.value, isPlaying: isPlaying.value })

/** All that this page, another one, or the agent can ask of the player. */
export const controls = {
  pause,
  resume,
  stop,
  next,
  seek,
  jump,
  prev: () => (position.value > RESTART_SECONDS || !queue.value.index ? seek(0) : jump(queue.value.index - 1)),
  play({ ids, index, shuffle = !!queue.value.straight }: { ids: number[]; index: number; shuffle?: boolean }) {
    if (!ids.length) return
    queue.value = shuffle ? order.shuffle({ ids, index, straight: null }) : { ids, index, straight: null }
    return load()
  },
  playNow(ids: number[]) {
    const index = queue.value.index + Number(queue.value.ids.length > 0)
    add(ids, true)
    return jump(index)
  },
  playNext: (ids: number[]) => add(ids, true),
  queue: (ids: number[]) => add(ids, false),
  move: ([from, to]: number[]) => void (queue.value = order.move(queue.value, from, to)),
  remove(at: number) {
    const { ids, index } = queue.value
    queue.value = order.remove(queue.value, at)
    if (at === index) return isPlaying.value && at + 1 < ids.length ? load() : stop()
  },
  clear: () => ((queue.value = EMPTY), stop()),
  shuffle: (isOn: boolean) =>
    void (queue.value = (isOn ? order.shuffle : order.straighten)(order.straighten(queue.value))),
  repeat: (mode: Repeat) => void (settings.repeat = mode),
  volume: (level: number) => void (settings.volume = level),
  status() {},
  /** Goes on where another page left off. */
  adopt(given: Session) {
    stop()
    ;[queue.value, position.value] = [given.queue, given.position]
    return given.isPlaying && resume()
  },
}

export const state = computed(() => ({
  song: currentId.value ?? null,
  index: queue.value.index,
  count: queue.value.ids.length,
  position: position.value,
  isPlaying: isPlaying.value,
  volume: settings.volume,
  repeat: settings.repeat,
  shuffle: !!queue.value.straight,
  problem: problem.value,
}))
export type State = typeof state.value
export type Control = <Name extends keyof typeof controls>(
  action: Name,
  ...value: Parameters<(typeof controls)[Name]>
) => unknown
export const control: Control = (action, ...value) => (controls[action] as (...value: unknown[]) => unknown)(...value)

audio.ontimeupdate = follow
audio.onended = () => void (run.length && (follow(), finish()))
// Headphones that are pulled out, or a call, pause the element.
audio.onpause = () => void (run.length && audio.paused && !audio.ended && pause())
audio.onplay = () => void (audio.paused || (isPlaying.value = true))
audio.onerror = () => {
  if (!run.length) return
  halt(t("music.unplayable", { name: run[0].title }))
  run = []
}
addEventListener("pagehide", save)
watch(queue, save)
watch([currentId, revision], ([id]) => id && describe([id]), { immediate: true })
watch(
  () => settings.volume,
  (level) => (audio.volume = level ** 2), // nearer to how loud it seems
  { immediate: true },
)
watch(
  () => settings.gain,
  () => (isPlaying.value ? load(position.value) : (run = [])),
)
