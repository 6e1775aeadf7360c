import { ref, shallowRef, watch } from "vue"
import type { Played } from "@/studio/recording/midi"
import { stored } from "@/ui/stored"
import { toast } from "@/ui/toasts"
import { FIRST_WINDOW, RATE, type Block, type Levels } from "./blocks"
import workletUrl from "./output.worklet?worker&url"
import StreamWorker from "./stream.worker?worker"

export interface HostStatus {
  state: "absent" | "compiling" | "ready" | "failed" | "insecure"
  progress?: number
  detail?: string
}
/** What an agent asks of the transport. */
interface Asked {
  action: "play" | "stop" | "loop" | "seek"
  start: number | null
  end: number | null
}
type Mark = Pick<Block, "epoch" | "ticks" | "levels"> & { time: number; seconds: number; window: number }
interface Slot {
  place: [track: number, device: number]
  state: "ready" | "missing" | "untrusted" | "failed" | "silent"
  detail: string
  values: number[]
}

const CARD_MS = 40 // between a sound card's reports
/** The host that plays, or any shared one, and whether on its sound card. */
const output = stored<{ host: number | null; card: boolean }>("output", { host: null, card: false })

/** The transport of one project. `tick` is the place that the loudspeakers are playing now. */
export class Player {
  readonly isPlaying = ref(false)
  readonly tick = ref(0)
  readonly host = ref<HostStatus>({ state: "absent" })
  readonly levels = shallowRef<Levels>()
  /** Sets the loop that an agent asks for. */
  onLoop = (range: [number, number] | null) => this.set({ type: "loop", range })
  readonly output = output
  /** The host's id is given if its plugins are this user's to use. */
  readonly joined = shallowRef<{ id: number | null; is_mine: boolean }>()
  readonly plugins = shallowRef<Slot[]>([])
  readonly health = shallowRef<{ load: number; underruns: number; dropouts: number }>()
  onMidi?: (played: Played, tick: number) => void
  onMark?: ((mark: Mark) => void) | null
  onRestart?: () => void
  private unwatch = watch(output, () => this.send({ type: "output", ...output.value }))
  /** The last place known to have been heard, when, and how fast it moves, and for how long that is known. */
  private anchor = { tick: 0, time: 0, perMs: 0, ms: 0 }
  readonly context = new AudioContext({ sampleRate: RATE, latencyHint: "interactive" })
  private worker = new StreamWorker()
  private settings = new Map<string, object>()
  private marks: Mark[] = []
  private epoch = 0
  private window = FIRST_WINDOW
  private origin = 0
  private countsTo = 0 // the playhead waits here through a count-in
  private frame = 0

  constructor(projectId: number) {
    if (isSecureContext) this.open(projectId)
    else this.host.value = { state: "insecure" }
  }

  private async open(projectId: number) {
    const { port1, port2 } = new MessageChannel()
    this.worker.postMessage(`/ws/projects/${projectId}/audio`, [port1])
    this.worker.onmessage = ({ data }) => {
      if (data.type === "problem") toast(new Error(data.detail))
      else if (data.type === "transport") this.obey(data)
      else if (data.type === "joined") this.joined.value = data
      else if (data.type === "plugins") this.showPlugins(data.slots)
      else if (data.type === "midi") this.onMidi?.(data.command, data.tick)
      else if (data.type === "played") this.followCard(data)
      else if (data.type === "unplugged") this.fallBack(data.detail)
      else this.greet(data)
    }
    await this.context.audioWorklet.addModule(workletUrl)
    if (this.context.state === "closed") return
    const node = new AudioWorkletNode(this.context, "output", { numberOfInputs: 0, outputChannelCount: [2] })
    node.port.postMessage(null, [port2])
    node.port.onmessage = ({ data }: MessageEvent<Mark>) => {
      this.window = data.window
      if (data.epoch !== this.epoch) return
      this.onMark?.(data)
      // A hidden page gets no frames, so the marks must not pile up.
      if (this.marks.push(data) > 256) this.follow()
      this.frame ||= requestAnimationFrame(this.follow)
    }
    node.connect(this.context.destination)
  }

  private greet(status: HostStatus) {
    this.host.value = status
    if (status.state === "absent") {
      ;[this.health.value, this.plugins.value] = [undefined, []]
      this.send({ type: "output", ...output.value })
    } else if (status.state === "ready") {
      this.settings.forEach((setting) => this.send(setting))
      this.start()
    }
  }

  private obey({ action, start, end }: Asked) {
    if (action === "stop") return this.pause()
    this.onLoop(action === "loop" ? [start!, end!] : null)
    if (start !== null) this.seek(start)
    if (action !== "seek") this.play()
  }

  private fallBack(detail: string) {
    toast(new Error(detail))
    this.pause()
    output.value = { host: null, card: false }
  }

  private showPlugins(slots: Slot[]) {
    const known = new Set(this.plugins.value.map(({ detail }) => detail))
    slots.forEach(({ detail }) => detail && !known.has(detail) && toast(new Error(detail)))
    this.plugins.value = slots
  }

  send(message: object) {
    this.worker.postMessage(message)
  }

  /** The place that was heard at a time of `performance.now()`. In a count-in it lies before the start. */
  tickAt(time: number) {
    this.follow()
    return this.anchor.tick + (time - this.anchor.time) * this.anchor.perMs
  }

  /** While a keyboard is in use, less sound is kept waiting. */
  hurry(isOn: boolean) {
    this.send({ type: "hurry", isOn })
  }

  close() {
    this.unwatch()
    this.worker.terminate()
    this.context.close()
  }

  /** Browsers let sound start only after a gesture. */
  wake = () => void (this.context.state === "suspended" && this.context.resume().catch(() => {})) // it may be closed first

  play(recording?: { count: number; pulse: number; take: string }) {
    this.origin = this.tick.value
    this.start(true, recording)
  }

  playFrom(tick: number) {
    this.tick.value = tick
    this.play()
  }

  pause() {
    this.start(false)
  }

  /** Back to where playing began, or from there to the start of the song. */
  stop() {
    this.tick.value = this.origin = this.tick.value === this.origin ? 0 : this.origin
    this.start(false)
  }

  seek(tick: number) {
    this.tick.value = this.origin = tick
    this.start()
  }

  /** A setting such as the loop, which a new host is told again. */
  set(setting: { type: string; [name: string]: unknown }) {
    this.settings.set(setting.type, setting)
    this.worker.postMessage(setting)
  }

  sound(track: number, key: number, velocity = 96, seconds: number | null = 0.3) {
    this.worker.postMessage({ type: "note", track, key, velocity, seconds })
  }

  private start(playing = this.isPlaying.value, recording?: object) {
    if (!recording) this.onRestart?.()
    this.countsTo = recording ? this.tick.value : 0
    this.anchor = { tick: this.tick.value, time: 0, perMs: 0, ms: 0 }
    this.isPlaying.value = playing
    this.marks = []
    // The loudness of what was just played stays to be read.
    this.levels.value = this.levels.value && !playing ? { ...this.levels.value, strips: [] } : undefined
    this.worker.postMessage({
      type: "start",
      epoch: ++this.epoch,
      tick: this.tick.value,
      playing,
      credit: this.window,
      ...recording,
    })
  }

  private follow = () => {
    const { contextTime = 0, performanceTime = 0 } = this.context.getOutputTimestamp()
    const now = contextTime + (performance.now() - performanceTime) / 1000
    let mark: Mark | undefined
    while (this.marks[0]?.time <= now) {
      mark = this.marks.shift()!
      if (mark.levels) this.levels.value = mark.levels
    }
    if (mark) this.pass(mark.ticks, performance.now() - (now - mark.time) * 1000, mark.seconds * 1000)
    const { tick, time, perMs, ms } = this.anchor
    const since = performance.now() - time
    if (this.isPlaying.value && ms) {
      const heard = tick + perMs * Math.min(ms, since)
      if (heard >= this.countsTo) [this.tick.value, this.countsTo] = [heard, 0]
    }
    cancelAnimationFrame(this.frame)
    this.frame = this.marks.length || (this.isPlaying.value && since < ms) ? requestAnimationFrame(this.follow) : 0
  }

  private pass([from, to]: [number, number], time: number, ms: number) {
    this.anchor = { tick: from, time, ms, perMs: to >= from ? (to - from) / ms : this.anchor.perMs }
  }

  private followCard({ epoch, ticks, levels, health }: Mark & { health: Player["health"]["value"] }) {
    this.health.value = health
    if (epoch !== this.epoch) return
    if (this.isPlaying.value || levels?.strips.some(([, peak]) => peak > 1e-5)) this.levels.value = levels
    this.pass(ticks, performance.now(), CARD_MS)
    this.follow()
  }
}
