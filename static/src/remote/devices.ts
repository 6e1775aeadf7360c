/** The user's open pages. Each shares its state, and obeys the others and the agent. */
import { computed, onScopeDispose, ref, shallowReactive, watch } from "vue"
import { connect } from "@/api/socket"
import * as music from "@/music/player"
import * as transport from "./transport"

type Command = { of: keyof typeof CONTROLS; action: string; value?: unknown }
type Message =
  | { type: "welcome"; device: string }
  | { type: "state"; device: string; body: Device | null }
  | { type: "command"; ticket?: string; body: Command }

const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrom: "Chrome", Safari: "Safari" }
const SYSTEMS = { Android: "Android", iPhone: "iPhone", iPad: "iPad", Mac: "Mac", Windows: "Windows", Linux: "Linux" }
const name = [BROWSERS, SYSTEMS]
  .flatMap((names) => Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1] ?? [])
  .join(" · ")

/** When someone last touched the page, other than as a remote. It picks the page that is meant when none plays. */
const usedAt = ref(0)
export const own = computed(() => ({
  name,
  usedAt: usedAt.value,
  player: music.state.value,
  studio: transport.state.value,
}))
export type Device = typeof own.value
export const ownId = ref("")
export const others = shallowReactive(new Map<string, Device>())
export const isOnline = ref(true)
let socket: ReturnType<typeof connect> | undefined

const CONTROLS = {
  player: music.controls,
  studio: transport.controls,
  device: {
    /** What plays here goes on playing there. */
    handOver(to: string) {
      const [session, studio] = [music.session(), transport.state.value]
      music.controls.pause()
      transport.controls.pause()
      if (session.queue.ids.length) send(to, { of: "player", action: "adopt", value: session })
      if (studio) send(to, { of: "studio", action: "adopt", value: studio })
      transport.hosted.value = undefined
    },
  },
}

const obey = ({ of, action, value }: Command) =>
  (CONTROLS[of] as Record<string, (value: unknown) => unknown>)[action]?.(value)

export function send(to: string, command: Command) {
  return to === ownId.value ? obey(command) : socket?.send({ type: "command", to, body: command })
}

export function useDevices() {
  const share = () => socket?.send({ type: "state", body: own.value })

  async function hear(message: Message) {
    if (message.type === "welcome") {
      ownId.value = message.device
      share()
    } else if (message.type === "command") {
      await obey(message.body)
      if (message.ticket) socket?.send({ type: "answer", ticket: message.ticket, body: own.value })
    } else if (message.body) {
      const isNew = !others.has(message.device)
      others.set(message.device, message.body)
      if (isNew) share()
    } else others.delete(message.device)
  }

  function touch() {
    if (!location.pathname.startsWith("/remote")) usedAt.value = 1000 * Math.floor(Date.now() / 1000)
  }

  socket = connect("/ws/devices", hear, (isUp) => {
    isOnline.value = isUp
    others.clear()
  })
  // With nobody to watch, the moving places are not sent.
  watch(() => (others.size ? own.value : `${usedAt.value} ${music.isPlaying.value}`), share)
  touch()
  addEventListener("pointerdown", touch, true)
  onScopeDispose(() => {
    removeEventListener("pointerdown", touch, true)
    socket?.close()
  })
}
