import { api, data, insist } from "@/api/client"
import { RATE } from "./blocks"
import workletUrl from "./input.worklet?worker&url"
import type { Player } from "./player"

const AS_IT_IS = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 2 }
const PIECE_MS = 250

/** Sends the browser's input to a take, from the moment that the musician hears `start`. Resolves to its stop. */
export async function recordInput(player: Player, ticket: string, start: number, deviceId: string, lateMs: number) {
  const { context } = player
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { ...AS_IT_IS, deviceId: deviceId || undefined } })
  await context.audioWorklet.addModule(workletUrl)
  const node = new AudioWorkletNode(context, "input", { numberOfOutputs: 0 })
  const source = context.createMediaStreamSource(stream)
  const { latency = 0 } = stream.getAudioTracks()[0].getSettings() as { latency?: number }
  let pieces: { time: number; samples: Float32Array<ArrayBuffer> }[] = []
  let [from, sent, sending] = [Infinity, 0, Promise.resolve<unknown>(0)]

  player.onMark = ({ ticks: [first, last], time, seconds }) => {
    if (from < Infinity || last <= start || last <= first) return
    const late = context.baseLatency + context.outputLatency + latency + lateMs / 1000
    from = time + ((start - first) / (last - first)) * seconds + late
  }
  node.port.onmessage = ({ data }) => pieces.push(data)
  source.connect(node)

  function send(last = false) {
    if (from === Infinity) return
    const body = new Blob(
      pieces.map(({ time, samples }) => samples.slice(2 * Math.max(0, Math.round((from - time) * RATE)))),
    )
    const query = { ticket, start: sent, rate: RATE, last }
    const options = { params: { query }, body, bodySerializer: () => body } as never
    ;[pieces, sent] = [[], sent + body.size]
    sending = sending.then(() => insist(() => data(api.POST("/api/host/takes", options))))
  }

  const timer = setInterval(send, PIECE_MS)
  return () => {
    clearInterval(timer)
    player.onMark = node.port.onmessage = null
    source.disconnect()
    stream.getTracks().forEach((track) => track.stop())
    send(true)
    return sending
  }
}
