import { api, data, insist } from "@/api/client"
import { RATE } from "./blocks"
import workletUrl from "./input.worklet?worker&url"
import type { Player } from "./player"

const AS_IT_IS = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 2 }
const PIECE_MS = 250
const STANDS_OUT = 20 // times the median, for an echo to count

/** Gathers the input in `pieces`. `stated` gives the seconds from output to input that the browser admits to. */
async function listen(context: AudioContext, deviceId: string, filter: AudioNode = new GainNode(context)) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { ...AS_IT_IS, deviceId: deviceId || undefined } })
  await context.audioWorklet.addModule(workletUrl)
  const node = new AudioWorkletNode(context, "input", { numberOfOutputs: 0 })
  const source = context.createMediaStreamSource(stream)
  const { latency = 0 } = stream.getAudioTracks()[0].getSettings() as { latency?: number }
  const pieces: { time: number; samples: Float32Array<ArrayBuffer> }[] = []
  node.port.onmessage = ({ data }) => pieces.push(data)
  source.connect(filter).connect(node)
  return {
    pieces,
    stated: () => context.baseLatency + context.outputLatency + latency,
    stop() {
      node.port.onmessage = null
      node.port.postMessage("end")
      source.disconnect()
      stream.getTracks().forEach((track) => track.stop())
    },
  }
}

/** Sends the browser's input to a take, from the moment that the musician hears `start`. Resolves to its stop. */
export async function recordInput(player: Player, ticket: string, start: number, deviceId: string, lateMs: number) {
  const input = await listen(player.context, deviceId)
  let [from, sent, sending] = [Infinity, 0, Promise.resolve<unknown>(0)]

  player.onMark = ({ ticks: [first, last], time, seconds }) => {
    if (from < Infinity || last <= start || last <= first) return
    from = time + ((start - first) / (last - first)) * seconds + input.stated() + lateMs / 1000
  }

  function send(last = false) {
    if (from === Infinity) return
    const pieces = input.pieces.splice(0)
    const body = new Blob(
      pieces.map(({ time, samples }) => samples.slice(2 * Math.max(0, Math.round((from - time) * RATE)))),
    )
    const query = { ticket, start: sent, rate: RATE, last }
    const options = { params: { query }, body, bodySerializer: () => body } as never
    sent += body.size
    sending = sending.then(() => insist(() => data(api.POST("/api/host/takes", options))))
  }

  const timer = setInterval(send, PIECE_MS)
  return () => {
    clearInterval(timer)
    player.onMark = null
    input.stop()
    send(true)
    return sending
  }
}

/** How many milliseconds later than the browser states a sweep comes back to the input, if it does. */
export async function measureDelay(context: AudioContext, deviceId: string) {
  const sweep = Float32Array.from({ length: RATE / 10 }, (_, frame) => {
    const at = frame / RATE
    return (Math.sin(2 * Math.PI * (500 + 37_500 * at) * at) * Math.sin(10 * Math.PI * at) ** 2) / 8
  })
  const [forward, backward] = [sweep, sweep.slice().reverse()].map((samples) => {
    const buffer = context.createBuffer(1, samples.length, RATE)
    buffer.copyToChannel(samples, 0)
    return buffer
  })
  const matched = new ConvolverNode(context, { buffer: backward, disableNormalization: true })
  const input = await listen(context, deviceId, matched)
  const [sound, began] = [new AudioBufferSourceNode(context, { buffer: forward }), context.currentTime + 0.5]
  sound.connect(context.destination)
  sound.start(began)
  await new Promise((done) => setTimeout(done, 1400))
  input.stop()
  const echoes = input.pieces
    .flatMap(({ time, samples }) => Array.from(samples, (x, at) => [Math.abs(x), time + (at >> 1) / RATE]))
    .sort((a, b) => b[0] - a[0])
  if (!echoes.length || echoes[0][0] <= STANDS_OUT * echoes[echoes.length >> 1][0]) return
  return Math.round((echoes[0][1] - forward.duration - began - input.stated()) * 10_000) / 10
}
