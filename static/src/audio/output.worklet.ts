import { BlockQueue } from "./blocks"

/** Plays the blocks that the stream worker passes it, and tells the page when each is played. */
class Output extends AudioWorkletProcessor {
  private stream?: MessagePort
  private queue: BlockQueue = new BlockQueue(
    (blocks) => this.stream?.postMessage({ type: "credit", epoch: this.queue.epoch, blocks }),
    ({ epoch, ticks, levels }, frame) =>
      this.port.postMessage({
        epoch,
        ticks,
        levels,
        time: currentTime + frame / sampleRate,
        window: this.queue.window,
      }),
  )

  constructor() {
    super()
    this.port.onmessage = ({ ports }) => {
      this.stream = ports[0]
      this.stream.onmessage = ({ data }) =>
        data.samples ? this.queue.push(data) : data.isUrgent ? this.queue.hurry() : this.queue.restart(data.epoch)
    }
  }

  process(_: Float32Array[][], [[left, right]]: Float32Array[][]) {
    this.queue.fill(left, right)
    return true
  }
}

registerProcessor("output", Output)
