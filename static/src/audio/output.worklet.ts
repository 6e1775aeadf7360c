import { BlockQueue } from "./blocks"

/** Plays the blocks that the stream worker passes it, and tells the page when each is played. */
class Output extends AudioWorkletProcessor {
  private stream?: MessagePort
  private queue: BlockQueue = new BlockQueue(
    (frames) => this.stream?.postMessage({ type: "credit", epoch: this.queue.epoch, frames }),
    ({ epoch, ticks, levels, samples }, frame) =>
      this.port.postMessage({
        epoch,
        ticks,
        levels,
        time: currentTime + frame / sampleRate,
        seconds: samples.length / 2 / sampleRate,
        window: this.queue.window,
      }),
  )

  constructor() {
    super()
    this.port.onmessage = ({ ports }) => {
      this.stream = ports[0]
      this.stream.onmessage = ({ data }) => {
        if (data.type === "audio") this.queue.push(data)
        else if (data.type === "hurry") this.queue.hurry(data.isOn)
        else this.queue.restart(data.epoch, data.credit)
      }
    }
  }

  process(_: Float32Array[][], [[left, right]]: Float32Array[][]) {
    this.queue.fill(left, right)
    return true
  }
}

registerProcessor("output", Output)
