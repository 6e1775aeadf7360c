import { ref } from "vue"
import { api, data, upload, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import { toast } from "@/ui/toasts"
import { Microphone } from "./microphone"
import { Speaker } from "./speaker"
import { Utterances } from "./utterances"
import { wishes } from "./wishes"

const [PATIENCE, TAP, MOST_WAITING] = [8000, 400, 2] // milliseconds, and utterances

/** A spoken conversation. The microphone is open only while it listens, to a press or for the wake word. */
export class Talk {
  readonly state = ref<"" | "listening" | "hearing" | "speaking">("")
  readonly wakes = ref(false)
  private microphone?: Promise<Microphone>
  private speaker = new Speaker()
  private utterances = new Utterances()
  private overheard = Promise.resolve()
  private waiting = 0
  private since = 0
  private isHeld = false
  private turn = 0
  private asks?: Schemas["SpokenAnswer"] | null

  constructor(
    private send: (text: string) => Promise<unknown>,
    private canSpeak: () => boolean,
  ) {}

  /** A second press ends what the first began. */
  press(isHeld: boolean) {
    if (this.state.value === "listening") return this.finish(this.utterances.end())
    this.speaker.hush()
    this.isHeld = isHeld
    this.listen()
  }

  release() {
    const wasHeld = this.isHeld && performance.now() - this.since > TAP
    this.isHeld = false
    if (wasHeld && this.state.value === "listening") this.finish(this.utterances.end())
  }

  wake(isOn: boolean) {
    this.wakes.value = isOn
    this.enter(this.state.value)
  }

  close() {
    this.turn++
    this.wakes.value = false
    this.enter("")
    this.speaker.close()
  }

  private listen() {
    this.since = performance.now()
    this.enter("listening")
  }

  private enter(state: typeof this.state.value) {
    this.state.value = state
    if (this.wakes.value || state === "listening") {
      if (this.microphone) return
      this.utterances = new Utterances()
      this.microphone = Microphone.open((frame) => this.take(frame))
      this.microphone.catch((error) => this.fail(error))
    } else {
      this.microphone?.then((each) => each.close()).catch(() => {})
      this.microphone = undefined
    }
  }

  private fail(error: Error) {
    toast(error)
    this.wakes.value = false
    this.enter("")
  }

  private take(frame: Float32Array) {
    const state = this.state.value
    if (state === "speaking" || state === "hearing") return
    const frames = this.utterances.take(frame, this.isHeld)
    if (state === "listening") {
      const isTired = !this.isHeld && !this.utterances.hasBegun && performance.now() - this.since > PATIENCE
      if (frames || isTired) this.finish(frames)
    } else if (frames && this.wakes.value && this.waiting < MOST_WAITING) this.overhear(frames)
  }

  private async finish(frames?: Float32Array[]) {
    try {
      const heard = frames && this.hear(frames)
      this.enter("hearing")
      const text = await heard
      this.enter("")
      await (text ? this.say(text) : toast(t("voice.silence")))
    } catch (error) {
      this.fail(error as Error)
    }
  }

  /** In order, as what follows a wake word on its own is the request. */
  private overhear(frames: Float32Array[]) {
    this.waiting++
    this.overheard = this.overheard
      .then(async () => {
        if (this.state.value === "listening") return void this.finish(frames)
        const text = this.wakes.value && !this.state.value ? await this.hear(frames, wishes.value.wakeWord) : null
        if (text === null || !this.wakes.value) return
        this.speaker.chime()
        if (text) this.say(text).catch((error) => toast(error))
        else this.listen()
      })
      .catch((error) => this.fail(error))
      .finally(() => this.waiting--)
  }

  private async hear(frames: Float32Array[], wake_word = "") {
    const file = (await this.microphone!).fileOf(frames)
    const params = { query: { language: wishes.value.language, wake_word } }
    return (await data(api.POST("/api/channels/voice/hear", { params, ...upload(file) }))).text
  }

  private async say(text: string) {
    const [turn, asked] = [++this.turn, this.asks]
    this.asks = undefined
    if (!(asked && (await data(api.POST("/api/channels/voice/answer", { body: { ...asked, text } })))))
      await this.send(text)
    const reply = await data(api.GET("/api/channels/voice/reply"))
    if (turn !== this.turn) return
    this.asks = reply.asks
    if (!wishes.value.speaks || !this.canSpeak()) return
    const sound = await data(api.POST("/api/channels/voice/speak", { body: reply, parseAs: "arrayBuffer" }))
    if (turn !== this.turn || this.state.value || !sound?.byteLength) return
    this.utterances.end()
    this.enter("speaking")
    await this.speaker.play(sound).finally(() => this.state.value === "speaking" && this.enter(""))
  }
}
