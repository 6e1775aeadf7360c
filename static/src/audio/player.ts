import { ref, shallowRef } from "vue"
import { toast } from "@/ui/toasts"
import { BLOCK, RATE, type Block, type Levels } from "./blocks"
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
type Mark = Pick<Block, "epoch" | "ticks" | "levels"> & { time: number; window: number }

/** The transport of one project. `tick` is the place that the loudspeakers are playing now. */
export class Player {
  readonly isPlaying = ref(false)
  readonly tick = ref(0)
  readonly host = ref<HostStatus>({ state: "absent" })
  readonly levels = shallowRef<Levels>()
  onAsked?: (asked: Asked) => void
  private context = new AudioContext({ sampleRate: RATE, latencyHint: "interactive" })
  private worker = new StreamWorker()
  private settings = new Map<string, object>()
  private marks: Mark[] = []
  private epoch = 0
  private window = 6
  private origin = 0
  private frame = 0

  constructor(projectId: number) {
    if (isSecureContext) this.open(projectId)
    else this.host.value = { state: "insecure" }
  }

  private async open(projectId: number) {
    const { port1, port2 } = new MessageChannel()
    this.worker.postMessage(`/ws/projects/${projectId}/audio`, [port1])
    this.worker.onmessage = ({ data }) => {
      if (data.type === "problem") return toast(new Error(data.detail))
      if (data.type === "transport") return this.onAsked?.(data)
      this.host.value = data
      if (data.state !== "ready") return
      this.settings.forEach((setting) => this.worker.postMessage(setting))
      this.start()
    }
    await this.context.audioWorklet.addModule(workletUrl)
    if (this.context.state === "closed") return
    const node = new AudioWorkletNode(this.context, "output", { numberOfInputs: 0, outputChannelCount: [2] })
    node.port.postMessage(null, [port2])
    node.port.onmessage = ({ data }: MessageEvent<Mark>) => {
      this.window = data.window
      if (data.epoch !== this.epoch) return
      // A hidden page gets no frames, so the marks must not pile up.
      if (this.marks.push(data) > 256) this.follow()
      this.frame ||= requestAnimationFrame(this.follow)
    }
    node.connect(this.context.destination)
  }

  close() {
    this.worker.terminate()
    this.context.close()
  }

  /** Browsers let sound start only after a gesture. */
  wake = () => void (this.context.state === "suspended" && this.context.resume().catch(() => {})) // it may be closed first

  play() {
    this.origin = this.tick.value
    this.start(true)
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

  private start(playing = this.isPlaying.value) {
    this.isPlaying.value = playing
    this.marks = []
    // The loudness of what was just played stays to be read.
    this.levels.value = this.levels.value && !playing ? { ...this.levels.value, strips: [] } : undefined
    this.worker.postMessage({ type: "start", epoch: ++this.epoch, tick: this.tick.value, playing, credit: this.window })
  }

  private follow = () => {
    const { contextTime = 0, performanceTime = 0 } = this.context.getOutputTimestamp()
    const now = contextTime + (performance.now() - performanceTime) / 1000
    let mark: Mark | undefined
    while (this.marks[0]?.time <= now) {
      mark = this.marks.shift()!
      if (mark.levels) this.levels.value = mark.levels
    }
    if (mark && this.isPlaying.value) {
      const [from, to] = mark.ticks
      this.tick.value = Math.max(0, from + Math.max(0, to - from) * Math.min(1, ((now - mark.time) * RATE) / BLOCK))
    }
    cancelAnimationFrame(this.frame)
    this.frame = this.marks.length ? requestAnimationFrame(this.follow) : 0
  }
}
